import type { Inventory } from "../../../../detect/inventory.ts";
import { defaultScope, isWider } from "../../../../detect/planning.ts";
import { describeDataSign } from "../../../../detect/scope/messages.ts";
import { inheritChoices } from "../../../../guard/inherited-choices.ts";
import { takeInventory } from "../../../../guard/inventory.ts";
import type { RenderedGuard } from "../../../../guard/rendered-guard.ts";
import type { Manifest } from "../../../../model/manifest.ts";
import { subchartOf } from "../../../../model/manifest-source.ts";
import type { LintRule } from "../../rule.ts";

export const scopeNotEarned: LintRule = {
  id: "scope-not-earned",
  severity: "warning",
  summary:
    "The guard's scope is wider than the one that inject would choose, so an uninstall deletes hand-made objects whose finalizers may destroy data.",
  remedy:
    "Narrow finalizerGuard.scope in values.yaml, and scope in .finalizer-guard.yaml if it is there. If the finalizers destroy nothing that cannot be made again, suppress this rule under lint.ignore in .finalizer-guard.yaml.",
  check: ({ inventory, guards }) =>
    guards.flatMap((guard) => {
      const { scope } = guard.plan.policy;
      // Judging may read every schema, and nothing is narrower than this.
      if (scope === "release") return [];
      const guarded = guardedBy(guard, inventory);
      const earned = defaultScope(guarded);
      if (!isWider(scope, earned)) return [];
      const why = guarded.holdsData ? describeDataSign(guarded.holdsData) : "no operator gets a wider one by default";
      return [
        { message: `The guard's scope is "${scope}", but inject would choose "${earned}": ${why}`, at: guard.manifest },
      ];
    }),
};

/** A subchart's guard drains that chart's kinds alone, whatever stands beside it. */
function guardedBy(guard: RenderedGuard, inventory: Inventory): Inventory {
  const subchart = subchartOf(guard.manifest);
  if (subchart === "") return inventory;
  const isInside = (manifest: Manifest): boolean => `${subchartOf(manifest)}/`.startsWith(`${subchart}/`);
  return takeInventory(inventory.manifests.filter(isInside), {
    releaseNamespace: inventory.releaseNamespace,
    choices: inheritChoices({}, [guard]),
    switchedOff: inventory.kinds.flatMap(({ crd }) => (crd?.switchedOnBy && isInside(crd.manifest) ? [crd] : [])),
  });
}
