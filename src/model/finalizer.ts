import type { Plan } from "./plan.ts";

/** Kubernetes serves these itself, so they never depend on an operator. */
export function isBuiltInFinalizer(finalizer: string): boolean {
  return /^(orphan|foregroundDeletion|kubernetes)$|^((batch|service|snapshot\.storage)\.)?kubernetes\.io\/|^(apiextensions|networking)\.k8s\.io/.test(
    finalizer,
  );
}

/** The last two labels of a group's or a key's domain: `strimzi.io` for `kafka.strimzi.io` and `strimzi.io/cluster`. */
export function domainOf(name: string): string {
  const labels = (name.split("/")[0] ?? "").split(".");
  // Many projects share these suffixes, so one more label is needed to tell them apart.
  const shared =
    /(^|\.)(k8s\.io|x-k8s\.io|k8s-sigs\.io|kubernetes\.io|openshift\.io|coreos\.com|github\.io|example\.com)$/;
  return labels.slice(shared.test(labels.join(".")) ? -3 : -2).join(".");
}

/** Tells the operator's finalizers on any object: seen on its kinds, in their domain, or with a known prefix. */
export function finalizerTest(
  { kinds }: Plan,
  seen: ReadonlySet<string>,
  prefixes: string[] = [],
): (name: string) => boolean {
  const domains = kinds.filter(({ role }) => role === "managed").map(({ resource }) => domainOf(resource));
  return (name) =>
    seen.has(name) || domains.includes(domainOf(name)) || prefixes.some((prefix) => name.startsWith(prefix));
}
