import { isReadOnly } from "../../../../detect/operators/read-only.ts";
import { hasNamespaceGuard } from "../../../../guard/rendered-guard.ts";
import { isStandIn } from "../../../../olm/resources.ts";
import type { LintRule } from "../../rule.ts";

export const namespaceUnguarded: LintRule = {
  id: "namespace-unguarded",
  severity: "note",
  summary:
    "An operator watches only single namespaces, so its custom resources are likely to lie beside it. `kubectl delete namespace` runs no hook and kills the operator first. The namespace guard has limits: see namespace-guard.md.",
  remedy: "Add the namespace guard: helm finalizer-guard inject CHART --namespace-guard",
  injectWith: { namespaceGuard: true },
  check: ({ inventory, manifests }) => {
    if (inventory.partial || hasNamespaceGuard(manifests)) return [];
    return inventory.operators
      .filter((operator) => operator.watch === "namespace" && !isStandIn(operator) && !isReadOnly(operator, inventory))
      .map(({ kind, name, manifest }) => ({
        message: `Deleting the namespace of ${kind} ${name} would hang on the finalizers of the custom resources beside it`,
        at: manifest,
      }));
  },
};
