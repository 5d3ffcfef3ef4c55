import { hookEvents, type Manifest } from "../../../../model/manifest.ts";
import { isInCrdsFolder } from "../../../../model/manifest-source.ts";

/** Helm reads hooks from the top of a template's document, and never from `crds/`. */
export function eventsOf(manifest: Manifest): string[] {
  return isInCrdsFolder(manifest) ? [] : hookEvents({ ...manifest, metadata: manifest.list ?? manifest.metadata });
}

/** Whether Helm first creates it at uninstall. It may be of any kind, and the guard's own. */
export function isDeleteHook(manifest: Manifest): boolean {
  return eventsOf(manifest).some((event) => event === "pre-delete" || event === "post-delete");
}
