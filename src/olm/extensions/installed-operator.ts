import { grantsOf } from "../../detect/operators/rbac.ts";
import type { InstalledOperator } from "../../detect/scope/data-signs.ts";
import { unknownRoleOf } from "../../detect/scope/rights-signs.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { endpoint, pathOf } from "../../kube/paths.ts";
import type { Manifest } from "../../model/manifest.ts";
import { rbacGroup } from "../../model/rbac.ts";
import type { Extension } from "./find.ts";
import { installedBy } from "./resources.ts";

/**
 * What the cluster shows of an extension's operator, for judging its default scope. Nothing if some of its rights
 * cannot be seen, since it has then earned none.
 */
export async function readInstalledOperator(
  client: Client,
  { planned: { id, name, namespace }, kinds, deployments }: Extension,
): Promise<InstalledOperator | undefined> {
  if (deployments.length === 0) return undefined;
  const apiVersion = `${rbacGroup}/v1`;
  const lists = ["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"].map((kind) =>
    client.list(
      pathOf(endpoint(apiVersion, `${kind.toLowerCase()}s`)),
      (object: Manifest): Manifest => ({ ...object, apiVersion, kind }),
      { query: { labelSelector: installedBy(name) } },
    ),
  );
  const rbac = (await tolerate(Promise.all(lists), 403))?.flat() ?? [];
  const workloads = deployments.map((object): Manifest => ({ ...object, apiVersion: "apps/v1", kind: "Deployment" }));
  const grants = workloads.flatMap((workload) => grantsOf(workload, rbac, namespace));
  if (grants.length === 0 || workloads.some((workload) => unknownRoleOf(workload, rbac, namespace))) return undefined;
  return { id, name, kinds, grants, workloads };
}
