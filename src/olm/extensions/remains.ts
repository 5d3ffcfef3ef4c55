import { crds as crdEndpoint } from "../../kube/paths.ts";
import { type Item, toItem } from "../../model/item.ts";
import { crdGroup } from "../../model/record.ts";
import type { Extension } from "./find.ts";

const crd = { ...crdEndpoint, resource: `${crdEndpoint.plural}.${crdGroup}`, kind: "CustomResourceDefinition" };
const deployment = { apiVersion: "apps/v1", resource: "deployments.apps", kind: "Deployment" };

/** What has to be gone before an uninstall may call itself done. The extension goes long before its CRDs do. */
export function takenBy({ crds, deployments }: Extension): Item[] {
  return [...crds.map((object) => toItem(crd, object)), ...deployments.map((object) => toItem(deployment, object))];
}

/** After Helm's step, an extension that is not being deleted was made since. */
export function isRemoved({ live }: Extension): boolean {
  return !live || live.metadata.deletionTimestamp !== undefined;
}
