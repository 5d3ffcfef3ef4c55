import type { Right } from "../kube/access.ts";
import { listOf } from "../model/manifest.ts";
import { type Grant, normalRule, type PolicyRule } from "../model/rbac.ts";
import type { Installation } from "./installation.ts";
import { removalResources } from "./resources.ts";

/** The rules that the CSVs ask for. */
export function grantsOfCsvs(installations: Installation[]): Grant[] {
  return installations
    .flatMap(({ versions }) => versions)
    .flatMap(({ spec }) => {
      const { permissions, clusterPermissions } = (spec?.install?.spec ?? {}) as Record<
        string,
        { rules?: PolicyRule[] }[]
      >;
      return [...listOf(permissions), ...listOf(clusterPermissions)].flatMap(({ rules }) =>
        listOf(rules).map(normalRule),
      );
    });
}

/** The ServiceAccounts that the CSVs name, each as `namespace/name`. */
export function accountsOfCsvs(installations: Installation[]): string[] {
  return installations.flatMap(({ planned, versions }) =>
    versions.flatMap((csv) =>
      [...JSON.stringify(csv.spec?.install ?? {}).matchAll(/"serviceAccountName":"([^"]+)"/g)].map(
        ([, name]) => `${planned.namespace}/${name}`,
      ),
    ),
  );
}

export function rightsToUnsubscribe(installations: Installation[]): Right[] {
  return installations.flatMap(({ planned: { namespace } }) =>
    removalResources.deleted.map((resource) => ({ verb: "delete", resource, namespace })),
  );
}
