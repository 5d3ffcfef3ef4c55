import { domainOf } from "../../../model/finalizer.ts";

/** One finalizer on one carrier. */
export interface Sighting {
  finalizer: string;
  /** The field manager that put it there, if the object says. */
  writer?: string;
  /** The carrier is the release's. */
  own: boolean;
}

/** Words that many projects' names and finalizers share. */
const commonWord =
  /^(.{0,2}|(service|ingress|secret|configmap|pod|node|namespace|finalizer|resource|operator|controller)(e?s)?|manager|main|app|cleanup|protection|com|org|net|dev|k8s|kube|kubernetes|example|test|proxy|rbac)$/;
const deployer = /^(kubectl|helm|argocd|kustomize-controller|terraform)/i;

export function wordsOf(text = ""): string[] {
  return text
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => !commonWord.test(word));
}

/**
 * Which finalizers are those of an operator that has no API group to name them. Taking one too many only refuses an
 * uninstall, so a controller's finalizer that nothing else explains counts, until one is known by its name.
 */
export function unnamedFinalizers(
  sightings: Sighting[],
  { programs, prefixes, apiGroups }: { programs: string[]; prefixes: string[]; apiGroups: string[] },
): string[] {
  const names = programs.flatMap(wordsOf);
  const isNamed = ({ finalizer, writer }: Sighting): boolean =>
    prefixes.some((prefix) => domainOf(prefix) === domainOf(finalizer)) ||
    [finalizer, deployer.test(writer ?? "") ? "" : writer].flatMap(wordsOf).some((word) => names.includes(word));
  const known = prefixes.length > 0 || sightings.some(isNamed);
  // A project that has an API group puts its finalizers in that group's domain.
  const projects = apiGroups.map(domainOf);
  const isUnexplained = ({ finalizer, writer = "", own }: Sighting): boolean =>
    !projects.includes(domainOf(finalizer)) && (own || !(known || deployer.test(writer)));
  return sightings.filter((one) => isNamed(one) || isUnexplained(one)).map(({ finalizer }) => finalizer);
}
