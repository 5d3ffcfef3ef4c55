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

/** Whether a finalizer on any object is the operator's: seen on its kinds, in their domain, or with a known prefix. */
export function isOperatorsFinalizer(
  name: string,
  { kinds }: Plan,
  seen: Set<string>,
  prefixes: string[] = [],
): boolean {
  return (
    seen.has(name) ||
    kinds.some(({ resource, role }) => role === "managed" && domainOf(resource) === domainOf(name)) ||
    prefixes.some((prefix) => name.startsWith(prefix))
  );
}
