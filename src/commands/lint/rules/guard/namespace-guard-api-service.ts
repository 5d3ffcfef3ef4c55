import { hasNamespaceGuard } from "../../../../guard/rendered-guard.ts";
import { isKind } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";

export const namespaceGuardApiService: LintRule = {
  id: "namespace-guard-api-service",
  severity: "note",
  summary:
    "An APIService outlives the namespace that serves it, and then blocks the deletion of every namespace. The namespace guard cannot prevent that.",
  remedy: "Uninstall this release before deleting its namespace, or delete the APIService afterwards.",
  check: ({ manifests }) =>
    manifests
      .filter((manifest) => isKind(manifest, "apiregistration.k8s.io", "APIService"))
      .filter(() => hasNamespaceGuard(manifests))
      .map((manifest) => ({
        message: `APIService ${manifest.metadata.name} would keep the namespace from going, despite the namespace guard`,
        at: manifest,
      })),
};
