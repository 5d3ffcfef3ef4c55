import { describeExtensionLoss } from "../../../../olm/extensions/messages.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";

export const upgradeDropsExtension: LintRule = {
  id: "upgrade-drops-extension",
  severity: "error",
  summary:
    "With `--against`. This version drops or renames an OLM v1 ClusterExtension that had no `helm.sh/resource-policy: keep`, so the upgrade deletes its operator, its CRDs and every object of them. Or it narrows the extension's `watchNamespace`, which strands the objects elsewhere.",
  remedy:
    "Keep the ClusterExtension's name and its watchNamespace. To drop it, take two releases: first annotate it with helm.sh/resource-policy: keep, and drop it only in a later one.",
  check: ({ comparisons = [] }) =>
    comparisons
      .flatMap(({ extensions = [] }) => extensions)
      .map(({ operator: { name, manifest }, removed, after }) => ({
        message: removed
          ? `This version no longer renders ClusterExtension ${name}. ${describeExtensionLoss(name)}`
          : `After an upgrade the operator of ClusterExtension ${name} watches only ${inWords([after].flat())}, so nothing runs its finalizers elsewhere`,
        at: manifest,
      })),
};
