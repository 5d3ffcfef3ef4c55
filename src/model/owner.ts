import type { Metadata } from "./kube-object.ts";
import type { ReleaseName } from "./plan.ts";

/** The deployer that an object's ownership metadata names. Kubernetes' own owners are always "owner references". */
export type Owner =
  /** `via` is the HelmRelease for which Flux runs Helm. */
  | ({ deployer: "helm"; via?: ReleaseName } & ReleaseName)
  | { deployer: "argocd"; application: string }
  | { deployer: "flux"; controller: string; name: string; namespace: string };

/** How an object asks its deployer to spare it. */
export type KeepPolicy = "helm" | "argocd" | "flux";

const releaseName = "meta.helm.sh/release-name";
export const resourcePolicy = "helm.sh/resource-policy";

export function helmRelease({ name, namespace }: ReleaseName, via?: ReleaseName): Owner {
  return { deployer: "helm", name, namespace, ...(via && { via }) };
}

/** Two objects that have no owner do not have the same one. */
export function sameOwner(one: Owner | undefined, other: Owner | undefined): boolean {
  const agrees = ([key, value]: [string, unknown]): boolean => key === "via" || value === other?.[key as keyof Owner];
  return Boolean(one && Object.entries(one).every(agrees));
}

/**
 * Whether the metadata names someone else. Flux puts a HelmRelease's labels on hooks and `crds/` too, and controllers
 * copy them, as to a Service's Endpoints. So those of our own HelmRelease say as little as none.
 */
export function isSomeoneElse(owner: Owner | undefined, ours: Owner | undefined): owner is Owner {
  const via = ours?.deployer === "helm" && ours.via;
  const labelledAsOurs = via && sameOwner({ deployer: "flux", controller: "helm", ...via }, owner);
  return owner !== undefined && !sameOwner(owner, ours) && !labelledAsOurs;
}

/** The HelmRelease of a release, by the owners of objects that it deployed. Another release may have taken one over. */
export function viaOf(release: ReleaseName, owners: (Owner | undefined)[]): ReleaseName | undefined {
  for (const owner of owners) {
    if (owner?.deployer === "flux" && owner.controller === "helm")
      return { name: owner.name, namespace: owner.namespace };
    if (owner?.deployer === "helm" && owner.via && sameOwner(owner, helmRelease(release))) return owner.via;
  }
  return undefined;
}

function fluxSource({ labels = {} }: Metadata, controller: string): ReleaseName | undefined {
  const [namespace, name] = ["namespace", "name"].map((key) => labels[`${controller}.toolkit.fluxcd.io/${key}`]);
  return name && namespace ? { name, namespace } : undefined;
}

/** The release that Helm's annotations name. */
export function annotatedRelease({ annotations = {} }: Metadata): ReleaseName | undefined {
  const [name, namespace] = [annotations[releaseName], annotations["meta.helm.sh/release-namespace"]];
  return name && namespace ? { name, namespace } : undefined;
}

export function ownerOf(group: string, kind: string, metadata: Metadata): Owner | undefined {
  const release = annotatedRelease(metadata);
  if (release) return helmRelease(release, fluxSource(metadata, "helm"));
  const { annotations = {} } = metadata;
  // Operators copy annotations, so a tracking id counts only on the object that it names.
  const id = /^([^:]+):([^:]*):([^/]*)\/(.+)$/.exec(annotations["argocd.argoproj.io/tracking-id"] ?? "");
  if (
    id?.[2] === `${group}/${kind}` &&
    id[4] === metadata.name &&
    (!metadata.namespace || id[3] === metadata.namespace)
  )
    return { deployer: "argocd", application: id[1] as string };
  for (const controller of ["helm", "kustomize"]) {
    const source = fluxSource(metadata, controller);
    if (source) return { deployer: "flux", controller, ...source };
  }
  return undefined;
}

export function keepPolicyOf({ annotations = {}, labels = {} }: Metadata): KeepPolicy | undefined {
  // Helm spares an object whatever the value is.
  if (annotations[resourcePolicy] !== undefined) return "helm";
  // Argo CD runs the hook before it asks for that confirmation.
  if (/(^|,)\s*Delete=(false|confirm)\s*(,|$)/i.test(annotations["argocd.argoproj.io/sync-options"] ?? ""))
    return "argocd";
  const prune = "kustomize.toolkit.fluxcd.io/prune";
  return annotations[prune] === "disabled" || labels[prune] === "disabled" ? "flux" : undefined;
}

/** Helm gives a hook's object no ownership metadata, so only a release's record tells whose it is. */
export function isHookObject({ annotations }: Metadata): boolean {
  return annotations?.["helm.sh/hook"] !== undefined;
}
