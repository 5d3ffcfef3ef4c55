import { recordingOf } from "../../detect/kinds/crds.ts";
import { isGuardObject } from "../../guard/names.ts";
import { holderKindOf, type Item } from "../../model/item.ts";
import type { Look } from "./footprint/footprint.ts";
import { manifestOf } from "./footprint/named-objects.ts";
import type { Sighting } from "./footprint/sighting.ts";
import type { VerifyPlan } from "./plan.ts";

/**
 * Why one of the run's objects may outlive the release, or `unexplained`. An object that is `owned` is judged by its
 * owner, and a `fixture` is what every namespace or every operator has.
 */
export type Standing = "fixture" | "crd" | "kept" | "hook" | "sample" | "owned" | "unexplained";

type Chart = Pick<VerifyPlan, "release" | "manifests" | "samples">;

export function standingOf(one: Sighting, { release, manifests, samples }: Chart, made: Item[] = []): Standing {
  const rendered = manifestOf(one, manifests, release.namespace);
  const recorded = rendered && recordingOf(rendered);
  // Helm never deletes what lies in crds/, and an operator leaves the CRDs that it installs.
  if (holderKindOf(one) === "crd" && recorded !== "deleted") return "crd";
  if (rendered) return recorded === "deleted" ? "unexplained" : recorded === "hook" ? "hook" : "kept";
  if (manifestOf(one, samples, release.namespace)) return "sample";
  const isOwner = (other: Item): boolean =>
    !holderKindOf(other) && one.ownerReferences.some(({ uid }) => uid === other.uid);
  if (one.ownerReferences.length > 0 && made.some(isOwner)) return "owned";
  if (isFixture(one, release.namespace)) return "fixture";
  return one.hook ? "hook" : one.keep === "helm" ? "kept" : "unexplained";
}

function isFixture({ resource, name, listed, furnished }: Sighting, namespace: string): boolean {
  const lock = listed.object.metadata.annotations?.["control-plane.alpha.kubernetes.io/leader"];
  const fixtures = [`namespaces/${namespace}`, "serviceaccounts/default", "configmaps/kube-root-ca.crt"];
  const isLock = resource === "leases.coordination.k8s.io" || lock !== undefined;
  return (
    isLock || fixtures.includes(`${resource}/${name}`) || (furnished === true && resource !== "persistentvolumeclaims")
  );
}

/** What an uninstall has left, by what is wrong with it. */
export interface Leftovers {
  /** It is being deleted, and stays. */
  hanging: Item[];
  /** The uninstall left it with a finalizer that nothing runs any more. */
  stranded: Item[];
  leaked: Item[];
  hooks: Item[];
  /** It was meant to stay, and has a finalizer. */
  kept: Item[];
}

/** `deletedSince` has the UIDs of the samples that outlived the uninstall, and were then deleted. */
export function leftoversIn(
  { made, marked }: Pick<Look, "made" | "marked">,
  chart: Chart,
  deletedSince: ReadonlySet<string>,
): Leftovers {
  const left: Leftovers = { hanging: [], stranded: [...marked], leaked: [], hooks: [], kept: [] };
  for (const one of made) {
    const standing = standingOf(one, chart, made);
    const held = one.finalizers.length > 0;
    if (deletedSince.has(one.uid)) left.stranded.push(one);
    else if (one.terminating) {
      if (held || standing !== "owned") left.hanging.push(one);
    } else if (standing === "kept") {
      if (held) left.kept.push(one);
    } else if (held && standing !== "owned") left.stranded.push(one);
    // The guard's own objects are no hook of the author's, and have to go.
    else if (standing === "unexplained" || (standing === "hook" && isGuardObject(one.listed.object)))
      left.leaked.push(one);
    else if (standing === "hook") left.hooks.push(one);
  }
  return left;
}
