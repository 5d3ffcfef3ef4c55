import { describeExtensionLoss } from "../../../../olm/extensions/messages.ts";
import { isExtension } from "../../../../olm/extensions/resources.ts";
import type { LintRule } from "../../rule.ts";

export const extensionTakesCrds: LintRule = {
  id: "extension-takes-crds",
  severity: "warning",
  summary:
    "Helm deletes an OLM v1 ClusterExtension with the release. Kubernetes then deletes the operator and its CRDs at once, and with them every object of those kinds in the cluster. The guard refuses if one is marked to keep, was deployed by another release or tool, or lies outside its scope.",
  remedy:
    "Annotate the ClusterExtension with helm.sh/resource-policy: keep, and also its Namespace, ServiceAccount and roles if the chart has them. The operator and its CRDs then outlive the release. If they are meant to be deleted, suppress this rule under lint.ignore in .finalizer-guard.yaml.",
  check: ({ inventory }) =>
    inventory.operators
      .filter(isExtension)
      .map(({ name, manifest }) => ({ message: describeExtensionLoss(name), at: manifest })),
};
