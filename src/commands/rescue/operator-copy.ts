import { distinct, uniqueBy } from "../../collections.ts";
import type { FoundOperator, Inventory } from "../../detect/inventory.ts";
import type { Workload } from "../../model/kube-object.ts";
import { isKind, type Manifest } from "../../model/manifest.ts";
import { accountOf } from "../../model/rbac.ts";
import { isStandIn } from "../../olm/resources.ts";
import { cannotRescue } from "./cannot-rescue.ts";
import { mountsOf } from "./mounts.ts";
import { type RescueWarning, rbacFor, type StuckNamespaces } from "./rbac.ts";
import { redirect } from "./watch-redirect.ts";

export interface OperatorCopy {
  objects: Manifest[];
  warnings: RescueWarning[];
}

/** The operators' workloads and what they need, and no more, under fresh names. The inventory was rendered for the scratch namespace. */
export function copyOfOperators(
  inventory: Inventory,
  operators: FoundOperator[],
  stuckIn: StuckNamespaces,
): OperatorCopy {
  const scratch = inventory.releaseNamespace;
  const warnings: RescueWarning[] = [];
  const inScratch = (manifest: Manifest): Manifest => ({
    ...manifest,
    source: undefined,
    metadata: { name: manifest.metadata.name, namespace: scratch, labels: manifest.metadata.labels },
  });
  const objects = operators.flatMap((operator) => {
    if (isStandIn(operator)) throw cannotRescue(`OLM runs the operator of ${operator.kind} ${operator.name}`);
    const workload = structuredClone(operator.manifest) as Workload;
    if (workload.spec && workload.kind !== "DaemonSet") workload.spec.replicas = 1;
    const confined = operator.watch === "namespace";
    const redirected =
      (confined || (stuckIn.hasBystanders && stuckIn.namespaces.length === 1)) &&
      redirect(workload, stuckIn.namespaces, confined);
    if (confined && !redirected)
      throw cannotRescue(
        `${operator.name} watches only the namespace that it runs in, and has no setting that points it at another`,
      );
    if (!redirected && stuckIn.hasBystanders) warnings.push({ type: "meets-living-objects", operator: operator.name });
    const account = accountOf(workload);
    const accounts = inventory.manifests.filter(
      (manifest) => isKind(manifest, "", "ServiceAccount") && manifest.metadata.name === account,
    );
    // An account's annotations can tie it to a cloud identity.
    const identity = {
      apiVersion: "v1",
      kind: "ServiceAccount",
      ...accounts[0],
      source: undefined,
      metadata: { name: account, namespace: scratch, annotations: accounts[0]?.metadata.annotations },
    };
    return [
      ...(account === "default" ? [] : [identity]),
      ...rbacFor(inventory, operator, stuckIn, warnings),
      ...[...mountsOf(workload, inventory.manifests), workload].map(inScratch),
    ];
  });
  return {
    objects: uniqueBy(objects, ({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`),
    warnings: distinct(warnings),
  };
}
