import type { Manifest } from "./manifest.ts";

/** The manifest's file below the top chart, such as `charts/sub/templates/rbac.yaml`. */
export function fileOf({ source }: Manifest): string | undefined {
  return source?.replace(/^(?!crds\/)[^/]+\//, "");
}

/** The subchart that renders it, such as `charts/sub`. Empty for the top chart. */
export function subchartOf(manifest: Manifest): string {
  return /^(charts\/[^/]+\/)*/.exec(fileOf(manifest) ?? "")?.[0].replace(/\/$/, "") ?? "";
}

/** Helm installs what is in a `crds/` folder once, and never deletes it. */
export function isInCrdsFolder(manifest: Manifest): boolean {
  return /^(charts\/[^/]+\/)*crds\//.test(fileOf(manifest) ?? "");
}
