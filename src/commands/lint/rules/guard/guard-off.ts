import { hookFile } from "../../../../guard/names.ts";
import { inFile, type LintRule } from "../../rule.ts";

export const guardOff: LintRule = {
  id: "guard-off",
  severity: "error",
  summary:
    "The chart has a guard, but with these values it drains nothing. If it was written with `inject --default-off`, this is only a note, and the other rules see the guard switched on.",
  remedy:
    "Set finalizerGuard.enabled to true and finalizerGuard.dryRun to false. If the chart's users are meant to switch it on, inject with --default-off.",
  check: ({ inventory, guards, injected, audit, defaultOff, chart }) => {
    const [operator] = inventory.operators;
    const unguarded = operator ? `, which leaves ${operator.kind} ${operator.name} unguarded` : "";
    const at = operator?.manifest ?? inFile(chart, hookFile);
    if (defaultOff) return [{ message: `The guard is off by default${unguarded}`, at, severity: "note" }];
    if (injected && guards.length === 0 && operator && !audit?.damaged.length)
      return [{ message: `The guard is switched off${unguarded}`, at }];
    return guards
      .filter(({ plan }) => plan.policy.dryRun)
      .map(({ manifest }) => ({ message: "The guard is a dry run, which stops every uninstall", at: manifest }));
  },
};
