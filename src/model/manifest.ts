import type { Container, KubeObject, Metadata, PodSpec, PodTemplate } from "./kube-object.ts";

export interface Manifest<Spec = unknown> extends KubeObject<Spec> {
  /** The file that Helm named for it, such as `chart/charts/sub/templates/rbac.yaml`. */
  source?: string;
  /** Known of a stored release, where `source` is only a comment. */
  inCrdsFolder?: boolean;
  /** The list that holds it. Helm reads hooks and resource policies from a document's top alone. */
  list?: Metadata;
}

export function groupOf({ apiVersion = "" }: { apiVersion?: string }): string {
  return apiVersion.includes("/") ? (apiVersion.split("/")[0] as string) : "";
}

export function isKind(manifest: KubeObject, group: string, ...kinds: string[]): boolean {
  return kinds.includes(manifest.kind) && groupOf(manifest) === group;
}

export function hookEvents({ metadata }: KubeObject): string[] {
  const events = metadata.annotations?.["helm.sh/hook"];
  return events
    ? String(events)
        .split(",")
        .map((event) => event.trim().toLowerCase())
    : [];
}

export function isDeleteHook(manifest: KubeObject): boolean {
  return hookEvents(manifest).some((event) => event.endsWith("-delete"));
}

/** The kinds of hook that Helm waits for. */
export function runsPod(hook: KubeObject): boolean {
  return isKind(hook, "batch", "Job") || isKind(hook, "", "Pod");
}

/** As in Helm, a weight that is no integer counts as 0. */
export function hookWeight({ metadata }: KubeObject): number {
  const weight = String(metadata.annotations?.["helm.sh/hook-weight"]);
  return /^[-+]?\d+$/.test(weight) ? Number(weight) : 0;
}

export function podSpecOf(manifest: KubeObject): PodSpec {
  const spec = manifest.spec as (PodSpec & { template?: PodTemplate }) | undefined;
  return (manifest.kind === "Pod" ? spec : spec?.template?.spec) ?? {};
}

/** A field that should be a list, as templates leave it: sometimes null, sometimes with empty entries. */
export function listOf<T>(value: T[] | null | undefined): NonNullable<T>[] {
  return Array.isArray(value) ? value.filter((entry) => entry !== null && entry !== undefined) : [];
}

export function containersOf(manifest: KubeObject): Container[] {
  const { initContainers, containers } = podSpecOf(manifest);
  return [...listOf(initContainers), ...listOf(containers)];
}
