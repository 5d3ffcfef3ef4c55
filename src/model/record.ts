import type { Metadata, ObjectName } from "./kube-object.ts";
import { helmRelease, keepPolicyOf, type Owner, ownerOf, sameOwner, viaOf } from "./owner.ts";
import type { Plan, ReleaseName } from "./plan.ts";

/** `deleted`: Helm deletes it. `kept`: it was deployed with a resource policy. `hook`: Helm makes it, and leaves it. */
export type RecordedAs = "deleted" | "kept" | "hook";

/** The objects of a release's last revision, each as `recordKey` names it. */
export interface ReleaseRecord extends Record<RecordedAs, string[]> {
  /**
   * `helm`: the stored release, or a Subscription that the client removes as Helm would. `templates`: what the guard saw of its chart when the revision was rendered, which lacks
   * a template that was added since `inject`. `manifests`: YAML that something other than Helm may or may not delete.
   */
  source: "helm" | "templates" | "manifests";
  /** The HelmRelease whose labels Flux put on them. */
  via?: ReleaseName;
  /**
   * Never stored: what OLM v1 has installed for the release's ClusterExtensions. `fates` are those of the keys that this
   * adds to `deleted`. OLM may use Helm itself, and then annotates all with one of these `releases`.
   */
  installed?: { fates: Record<string, Fate>; releases: ReleaseName[] };
}

/** Whether Helm deletes something. `maybe` blocks as `goes` does, but never widens the scope. */
export type Fate = "stays" | "maybe" | "goes";

export const crdGroup = "apiextensions.k8s.io";

/** A manifest of a cluster-scoped object is given the release's namespace like any other. */
export function recordKey(group: string, { kind, namespace = "", name }: ObjectName): string {
  return `${group}/${kind}/${namespace}/${name}`;
}

const indexes = new WeakMap<ReleaseRecord, Map<string, RecordedAs>>();

/** Without a namespace, the name is that of a cluster-scoped object. */
export function recordedAs(record: ReleaseRecord, group: string, name: ObjectName): RecordedAs | undefined {
  let index = indexes.get(record);
  if (!index) {
    index = new Map();
    for (const as of ["hook", "kept", "deleted"] as const)
      for (const key of record[as]) index.set(key, as).set(key.replace(/\/[^/]*(?=\/[^/]*$)/, "/"), as);
    indexes.set(record, index);
  }
  return index.get(recordKey(group, name));
}

function deletedOfKind({ deleted }: ReleaseRecord, group: string, kind: string): string[] {
  return deleted.filter((key) => key.startsWith(`${group}/${kind}/`)).map((key) => key.replace(/.*\//, ""));
}

/** The names of the CRDs that Helm deletes. */
export function deletedCrds(record: ReleaseRecord): string[] {
  return deletedOfKind(record, crdGroup, "CustomResourceDefinition");
}

/** The namespaces in which Helm deletes something. */
export function namespacesIn({ deleted }: ReleaseRecord): string[] {
  return deleted.flatMap((key) => key.split("/")[2] || []);
}

export function deletedNamespaces(record: ReleaseRecord): string[] {
  return deletedOfKind(record, "", "Namespace");
}

/** Who deployed the release, given who deployed its operators. */
export function deployerOf(
  { record, release }: Pick<Plan, "record" | "release">,
  owners: (Owner | undefined)[],
): Owner {
  // An operator that a hook made has no annotations, and under Flux a HelmRelease's labels.
  const other = owners.find((owner) => owner && owner.deployer !== "helm" && !viaOf(release, [owner]));
  return (record.source !== "helm" && other) || helmRelease(release, record.via ?? viaOf(release, owners));
}

/** Whether Helm does the removal. It goes by its record alone, whatever the live objects say. */
export function isHelms({ source }: ReleaseRecord, ours: Owner): boolean {
  return source !== "manifests" && ours.deployer === "helm";
}

/** Another release has taken it over. */
export function isOtherRelease(owner: Owner | undefined, ours: Owner): owner is Owner {
  return owner?.deployer === "helm" && !sameOwner(owner, ours);
}

/** Takes the name of OLM's inner release off what OLM has installed. A real release may have that name too, but its objects have no owner. */
export function asInstalled<T extends { deployedBy?: Owner; ownerReferences: unknown[] }>(
  { installed }: ReleaseRecord,
  item: T,
): T {
  const inner = installed?.releases.some((release) => sameOwner(helmRelease(release), item.deployedBy));
  return inner && item.ownerReferences.length > 0 ? { ...item, deployedBy: undefined } : item;
}

/** What the uninstall does to an object. Where the live object disagrees with the record, that is `maybe`. */
export function fateOf(record: ReleaseRecord, ours: Owner, group: string, kind: string, live: Metadata): Fate {
  const recorded = recordedAs(record, group, { ...live, kind });
  const owner = ownerOf(group, kind, live);
  const kept = keepPolicyOf(live);
  const looksOurs = sameOwner(owner, ours) && !kept;
  const taken = recorded === "deleted" && record.installed?.fates[recordKey(group, { ...live, kind })];
  if (taken) return !live.ownerReferences?.length ? "stays" : kept ? "maybe" : taken;
  if (record.source === "manifests") return recorded === "deleted" && !kept ? "maybe" : "stays";
  if (ours.deployer !== "helm") return looksOurs ? "goes" : "stays";
  if (recorded === "deleted") return kept === "helm" || isOtherRelease(owner, ours) ? "maybe" : "goes";
  // OLM's inner release may be named as ours is.
  const olms = live.labels?.["olm.operatorframework.io/owner-name"];
  return record.source === "templates" && !recorded && looksOurs && !olms ? "maybe" : "stays";
}
