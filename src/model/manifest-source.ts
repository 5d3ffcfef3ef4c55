import type { Manifest } from "./manifest.ts";

/** The manifest's file below the top chart, such as `charts/sub/templates/rbac.yaml`. */
export function fileOf({ source }: Manifest): string | undefined {
  // Older Helms name a file in crds/ without its chart, and a chart may be called crds itself.
  return source?.replace(/^(?!crds\/(?!(templates|charts|crds)\/))[^/]+\//, "");
}

/** The subchart that renders it, such as `charts/sub`. Empty for the top chart. */
export function subchartOf(manifest: Manifest): string {
  return /^(charts\/[^/]+\/)*/.exec(fileOf(manifest) ?? "")?.[0].replace(/\/$/, "") ?? "";
}

/** Helm installs what is in a `crds/` folder once, and never deletes it. */
export function isInCrdsFolder(manifest: Manifest): boolean {
  return manifest.inCrdsFolder ?? /^(charts\/[^/]+\/)*crds\//.test(fileOf(manifest) ?? "");
}
