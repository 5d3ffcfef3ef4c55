import type { LintRule } from "../../rule.ts";

export const guardOff: LintRule = {
  id: "guard-off",
  severity: "error",
  summary: "The chart has a guard, but with these values it drains nothing.",
  remedy: "Set finalizerGuard.enabled to true and finalizerGuard.dryRun to false.",
  check: ({ inventory, guards, injected }) => {
    const [operator] = inventory.operators;
    if (injected && guards.length === 0 && operator)
      return [
        {
          message: `The guard is switched off, which leaves ${operator.kind} ${operator.name} unguarded`,
          at: operator.manifest,
        },
      ];
    return guards
      .filter(({ plan }) => plan.policy.dryRun)
      .map(({ manifest }) => ({ message: "The guard is a dry run, which stops every uninstall", at: manifest }));
  },
};
