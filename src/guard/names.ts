import type { KubeObject, Labels } from "../model/kube-object.ts";
import { selects } from "../model/selector.ts";
import { shortHash } from "../short-hash.ts";

export const instanceLabel = "app.kubernetes.io/instance";
const componentLabel = "app.kubernetes.io/component";

/** On all that the guard or the plugin creates. */
export const guardLabels: Labels = { "app.kubernetes.io/name": "finalizer-guard" };

export function isGuardObject({ metadata }: KubeObject): boolean {
  return selects({ matchLabels: guardLabels }, metadata.labels ?? {});
}

export const hookFolder = "templates/finalizer-guard";

/** The template that holds what inject found. */
export const hookFile = `${hookFolder}/hook.yaml`;

/** Its counterpart in format 1. */
export const releasedFactsFile = `${hookFolder}/_chart.tpl`;

export const libraryFile = `${hookFolder}/_library.tpl`;
export const libraryChartName = "finalizer-guard-library";

/** What the plugin makes beside the guard itself. */
export type Component = "stand-down" | "rescue" | "verify";

export function componentLabels(component: Component): Labels {
  return { ...guardLabels, [componentLabel]: component };
}

export function isComponent({ metadata }: KubeObject, component: Component): boolean {
  return selects({ matchLabels: componentLabels(component) }, metadata.labels ?? {});
}

/**
 * The name of a guard's objects: at most 52 characters, which leaves room for a suffix. The hash of `identity` tells
 * equal stems apart. `templates/library/gather/settings.tpl` has to say the same, and a test holds it against this.
 */
export function guardName(stem: string, identity: string): string {
  return guardPrefix(stem) + shortHash(identity);
}

/** How the names of a release's guards start, whichever chart or subchart each belongs to. */
export function guardPrefix(stem: string): string {
  const label = stem.toLowerCase().replaceAll(".", "-").slice(0, 27);
  return `${label.replace(/^-+|-+$/g, "")}-finalizer-guard-`;
}

/** Of the namespace guard's policy for one kind, and of its binding. */
export function policyName(guard: string, resource: string): string {
  return `${guard}-${shortHash(resource)}`;
}

/** Nothing if it is someone else's policy. */
export function guardOfPolicy(name: string): string | undefined {
  return /^(.*-finalizer-guard-[0-9a-f]{8})-[0-9a-f]{8}$/.exec(name)?.[1];
}
