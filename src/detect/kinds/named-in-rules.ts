import { unique } from "../../collections.ts";
import { splitResource } from "../../model/kube-object.ts";
import { listOf, type Manifest } from "../../model/manifest.ts";
import { allows, type Grant, normalRule } from "../../model/rbac.ts";
import { isRole } from "../operators/rbac.ts";
import { isBuiltInGroup } from "./api-groups.ts";

export const crdResource = "customresourcedefinitions.apiextensions.k8s.io";

const isKindName = (resource: string): boolean => /^(\*|[a-z0-9-]+)(\.[a-z0-9-]+)+$/.test(resource);

/** Every custom kind that these rules name. A wildcard on a group gives `*.group`. */
export function kindsNamedIn(grants: Grant[]): string[] {
  const resources = grants.flatMap(({ apiGroups, resources }) =>
    apiGroups
      .filter((group) => !isBuiltInGroup(group))
      .flatMap((group) => resources.map((resource) => `${resource.split("/")[0]}.${group}`)),
  );
  return unique(resources).filter(isKindName);
}

export function inGroup(resources: string[], group: string): string[] {
  return resources.filter((resource) => splitResource(resource).group === group);
}

/** The CRDs that rules name in `resourceNames`, by what they allow. */
export type NamedCrds = Record<"read" | "written" | "created", string[]>;

/** Every role counts, since it is often a Job that installs the operator's CRDs. */
export function crdsNamedIn(manifests: Manifest[]): NamedCrds {
  const rules = manifests
    .filter(isRole)
    .flatMap((role) => listOf(role.rules).map(normalRule))
    .filter(({ resourceNames }) => resourceNames.length > 0);
  const namedFor = (...verbs: string[]): string[] =>
    rules
      .filter((rule) =>
        ["", "/status"].some((part) => allows([{ ...rule, resourceNames: [] }], crdResource + part, ...verbs)),
      )
      .flatMap(({ resourceNames }) => resourceNames)
      // A name is no pattern: `*` in it means nothing to Kubernetes.
      .filter((name) => isKindName(name) && !name.startsWith("*") && !isBuiltInGroup(splitResource(name).group));
  return {
    read: namedFor("get", "list", "watch"),
    written: namedFor("create", "update", "patch", "delete"),
    created: namedFor("create"),
  };
}
