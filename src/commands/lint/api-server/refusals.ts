import type { V1ObjectMeta } from "@kubernetes/client-node";
import type { Crd } from "../../../detect/kinds/crds.ts";
import { groupOf, listOf, type Manifest } from "../../../model/manifest.ts";
import { type BuiltInKind, builtInKinds } from "./built-in-kinds.ts";
import { modelsMinor, typeProblems } from "./field-types.ts";
import { inFormat } from "./formats.ts";
import { metadataProblems, nameProblems } from "./metadata.ts";
import { demand, type Problem } from "./problem.ts";

export interface ApiServer {
  /** The chart's own. */
  crds: Crd[];
  /** That of the client's models, unless given. */
  kubeVersion?: string;
}

/** Why the API server would not create this object, as far as that shows without asking it. */
export function refusalsOf(manifest: Manifest, { crds, kubeVersion }: ApiServer): Problem[] {
  const { source: _, list: __, inCrdsFolder: ___, ...object } = manifest;
  const minor = Number(/^v?1\.(\d+)/.exec(kubeVersion ?? "")?.[1] ?? modelsMinor);
  const builtIn = builtInKindOf(manifest);
  const crd = crdOf(manifest, crds);
  const unserved = builtIn ? versionProblems(manifest, builtIn, minor) : customVersionProblems(manifest, crd);
  if (unserved.length > 0) return unserved;

  // The models describe only what is still served.
  const current = builtIn?.served.includes(manifest.apiVersion ?? "");
  const version = manifest.apiVersion?.split("/").at(-1)?.toUpperCase();
  const mistyped = current
    ? typeProblems(object, `${version}${manifest.kind}`, "")
    : typeProblems(object.metadata, "V1ObjectMeta", "metadata");
  if (mistyped.some(({ unknown }) => !unknown)) return mistyped;

  const metadata = object.metadata as V1ObjectMeta;
  // A kind from outside the chart may be an aggregated API's, which has its own idea of a name.
  const nameFormat = builtIn?.name ?? (builtIn || crd ? "subdomain" : "pathSegment");
  return [
    ...nameProblems(metadata, nameFormat, builtIn?.longestName),
    ...(isClusterScoped(manifest, crds) ? [] : inFormat(metadata.namespace, "metadata.namespace", "label")),
    ...metadataProblems(metadata, "metadata"),
    ...((current && builtIn?.check?.(object as never)) || []),
    // A later Kubernetes may have the field.
    ...(minor > modelsMinor ? [] : mistyped),
  ];
}

export function isClusterScoped(manifest: Manifest, crds: Crd[]): boolean {
  return builtInKindOf(manifest)?.clusterScoped ?? crdOf(manifest, crds)?.namespaced === false;
}

function crdOf(manifest: Manifest, crds: Crd[]): Crd | undefined {
  return crds.find(({ group, kind }) => group === groupOf(manifest) && kind === manifest.kind);
}

/** Nothing for a custom kind that only shares the name, as Calico's NetworkPolicy does. */
function builtInKindOf(manifest: Manifest): BuiltInKind | undefined {
  const kind = builtInKinds.get(manifest.kind);
  const group = groupOf(manifest);
  return !group.includes(".") || kind?.served.some((apiVersion) => groupOf({ apiVersion }) === group)
    ? kind
    : undefined;
}

function versionProblems(
  { apiVersion = "", kind }: Manifest,
  { served, removed = {} }: BuiltInKind,
  minor: number,
): Problem[] {
  const removedIn = Object.hasOwn(removed, apiVersion) ? removed[apiVersion] : undefined;
  const why = removedIn ? `which Kubernetes 1.${removedIn} removed` : `which has no ${kind}`;
  return demand(
    served.includes(apiVersion) || minor < (removedIn ?? 0),
    "apiVersion",
    `is ${apiVersion}, ${why}${served[0] ? `, and must be ${served[0]}` : ""}`,
  );
}

function customVersionProblems(manifest: Manifest, crd: Crd | undefined): Problem[] {
  const { apiVersion, kind } = manifest;
  const group = groupOf(manifest);
  // A CRD's group has a dot. The others are Kubernetes' own, and their kinds are all listed.
  if (!group.includes(".")) return [{ field: "kind", says: `is ${kind}, which ${apiVersion} does not have` }];
  const versions = listOf((crd?.manifest.spec as { versions?: { name: string; served?: boolean }[] })?.versions);
  return demand(
    versions.length === 0 || versions.some(({ name, served }) => served !== false && `${group}/${name}` === apiVersion),
    "apiVersion",
    `is ${apiVersion}, which the chart's CRD does not serve`,
  );
}
