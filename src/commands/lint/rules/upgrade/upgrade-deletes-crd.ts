import { describeLostCrd } from "../../../../detect/upgrade/messages.ts";
import type { LintRule } from "../../rule.ts";

export const upgradeDeletesCrd: LintRule = {
  id: "upgrade-deletes-crd",
  severity: "error",
  summary:
    "With `--against`. The previous version templated a CRD without `helm.sh/resource-policy: keep`, and this one has dropped it, switched it off, or moved it to `crds/`. Helm deletes it at the upgrade, with every object of that kind in the cluster.",
  remedy:
    "Do it in two chart versions: first keep the CRD in templates/ and annotate it with helm.sh/resource-policy: keep. Drop or move it only in a later one, and tell users not to skip the first.",
  check: ({ comparisons = [] }) =>
    comparisons.flatMap(({ crds, set }) =>
      crds.map((loss) => ({
        message: `The CRD ${loss.crd.resource} ${describeLostCrd(loss)}, so an upgrade${set ? ` with ${set.join(", ")}` : ""} deletes it, and every such object in the cluster`,
        at: loss.crd.manifest,
      })),
    ),
};
