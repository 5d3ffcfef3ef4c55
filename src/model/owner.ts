import type { Metadata } from "./kube-object.ts";
import type { ReleaseName } from "./plan.ts";

/** The deployer that an object's ownership metadata names. Kubernetes' own owners are always "owner references". */
export type Owner =
  | ({ deployer: "helm" } & ReleaseName)
  | { deployer: "argocd"; application: string }
  | { deployer: "flux"; controller: string; name: string; namespace: string };

/** How an object asks its deployer to spare it. */
export type KeepPolicy = "helm" | "argocd" | "flux";

const releaseName = "meta.helm.sh/release-name";
export const resourcePolicy = "helm.sh/resource-policy";

export function helmRelease({ name, namespace }: ReleaseName): Owner {
  return { deployer: "helm", name, namespace };
}

/** Two objects that have no owner do not have the same one. */
export function sameOwner(one: Owner | undefined, other: Owner | undefined): boolean {
  return Boolean(one && other && Object.entries(one).every(([key, value]) => value === other[key as keyof Owner]));
}

/** The release that Helm's annotations name. */
export function annotatedRelease({ annotations = {} }: Metadata): ReleaseName | undefined {
  const [name, namespace] = [annotations[releaseName], annotations["meta.helm.sh/release-namespace"]];
  return name && namespace ? { name, namespace } : undefined;
}

export function ownerOf(group: string, kind: string, metadata: Metadata): Owner | undefined {
  const release = annotatedRelease(metadata);
  if (release) return helmRelease(release);
  const { annotations = {}, labels = {} } = metadata;
  // Operators copy annotations, so a tracking id counts only on the object that it names.
  const id = /^([^:]+):([^:]*):([^/]*)\/(.+)$/.exec(annotations["argocd.argoproj.io/tracking-id"] ?? "");
  if (
    id?.[2] === `${group}/${kind}` &&
    id[4] === metadata.name &&
    (!metadata.namespace || id[3] === metadata.namespace)
  )
    return { deployer: "argocd", application: id[1] as string };
  for (const controller of ["helm", "kustomize"]) {
    const [namespace, name] = ["namespace", "name"].map((key) => labels[`${controller}.toolkit.fluxcd.io/${key}`]);
    if (namespace && name) return { deployer: "flux", controller, name, namespace };
  }
  return undefined;
}

export function keepPolicyOf({ annotations = {}, labels = {} }: Metadata): KeepPolicy | undefined {
  // Helm spares an object whatever the value is.
  if (annotations[resourcePolicy] !== undefined) return "helm";
  if (/(^|,)\s*Delete=false\s*(,|$)/i.test(annotations["argocd.argoproj.io/sync-options"] ?? "")) return "argocd";
  const prune = "kustomize.toolkit.fluxcd.io/prune";
  return annotations[prune] === "disabled" || labels[prune] === "disabled" ? "flux" : undefined;
}

/** Helm gives a hook's object no ownership metadata, so only a release's record tells whose it is. */
export function isHookObject({ annotations }: Metadata): boolean {
  return annotations?.["helm.sh/hook"] !== undefined;
}
