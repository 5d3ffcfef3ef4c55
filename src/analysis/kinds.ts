import { unique } from "../collections.ts";
import { splitResource } from "../kube/objects.ts";
import { isBuiltInGroup, isSomeoneElses } from "./api-groups.ts";
import { type Candidate, holdOn, holds } from "./candidates.ts";
import type { Crd } from "./crds.ts";
import type { Choices, FoundKind } from "./inventory.ts";
import type { Grant } from "./rbac.ts";

export type Ruling = Pick<FoundKind, "role" | "unsure" | "excluded"> & { reason: string };

/** Every custom kind that these rules name. A wildcard on a group gives `*.group`. */
export function kindsNamedIn(grants: Grant[]): string[] {
  return unique(
    grants.flatMap(({ apiGroups, resources }) =>
      apiGroups
        .filter((group) => !isBuiltInGroup(group))
        .flatMap((group) => resources.map((resource) => `${resource.split("/")[0]}.${group}`)),
    ),
  );
}

export function ruleOnKind(resource: string, crds: Crd[], candidates: Candidate[], choices: Choices): Ruling {
  if (choices.kinds?.exclude?.includes(resource))
    return { role: "foreign", excluded: true, reason: "the configuration excludes it" };
  if (choices.kinds?.add?.includes(resource)) return { role: "managed", reason: "the configuration adds it" };
  const { group } = splitResource(resource);
  if (!crds.some((crd) => crd.resource === resource))
    return { role: "foreign", reason: "the chart does not ship its CRD" };
  const watchers = candidates.filter(({ grants }) => holdOn(grants, resource) > holds.none);
  if (watchers.length === 0)
    return { role: "foreign", unsure: true, reason: "the chart ships its CRD, but no workload may watch it" };
  if (watchers.every(({ identity }) => isSomeoneElses(group, identity))) {
    return { role: "foreign", unsure: true, reason: "the chart ships its CRD, but other projects serve this API too" };
  }
  return { role: "managed", reason: "the chart ships its CRD, and a workload may watch it" };
}
