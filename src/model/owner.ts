import type { Metadata } from "./kube-object.ts";
import type { Fate, Plan } from "./plan.ts";

const releaseName = "meta.helm.sh/release-name";
export const resourcePolicy = "helm.sh/resource-policy";

export function releaseMark({ name, namespace }: Plan["release"]): string {
  return `Helm release ${namespace}/${name}`;
}

/** Who deployed the object, in words that serve as its identity too. */
export function markOf(
  group: string,
  kind: string,
  { name, namespace, annotations = {}, labels = {} }: Metadata,
): string | undefined {
  const release = {
    name: annotations[releaseName] ?? "",
    namespace: annotations["meta.helm.sh/release-namespace"] ?? "",
  };
  if (release.name && release.namespace) return releaseMark(release);
  // Operators copy annotations, so a tracking id counts only on the object that it names.
  const id = /^([^:]+):([^:]*):([^/]*)\/(.+)$/.exec(annotations["argocd.argoproj.io/tracking-id"] ?? "");
  if (id?.[2] === `${group}/${kind}` && id[4] === name && (!namespace || id[3] === namespace)) {
    return `Argo CD application ${id[1]}`;
  }
  for (const controller of ["helm", "kustomize"]) {
    const owner = ["namespace", "name"].map((key) => labels[`${controller}.toolkit.fluxcd.io/${key}`]);
    if (owner.every(Boolean)) return `Flux ${controller} source ${owner.join("/")}`;
  }
  return undefined;
}

/** The annotation or label that asks to keep the object. */
export function keepOf({ annotations = {}, labels = {} }: Metadata): string | undefined {
  // Helm spares an object whatever the value is.
  if (annotations[resourcePolicy] !== undefined) return resourcePolicy;
  if (/(^|,)\s*Delete=false\s*(,|$)/i.test(annotations["argocd.argoproj.io/sync-options"] ?? "")) return "Delete=false";
  const prune = "kustomize.toolkit.fluxcd.io/prune";
  return annotations[prune] === "disabled" || labels[prune] === "disabled" ? "prune: disabled" : undefined;
}

/** What the deployer with `ourMark` does to this object at uninstall. */
export function fateOf(mark: string | undefined, ourMark: string, metadata: Metadata): Fate {
  if (mark !== ourMark) return "stays";
  const keep = keepOf(metadata);
  if (!keep) return "goes";
  if (!mark.startsWith("Helm")) return "stays";
  // Helm reads the policy from its stored manifest, so one that was added to the live object saves nothing.
  const deployedWithIt = metadata.managedFields?.some(({ manager, fieldsV1 }) => {
    const fields = fieldsV1?.["f:metadata"]?.["f:annotations"] ?? {};
    return !manager?.startsWith("kubectl") && `f:${resourcePolicy}` in fields && `f:${releaseName}` in fields;
  });
  return deployedWithIt ? "stays" : "maybe";
}
