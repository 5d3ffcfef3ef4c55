import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A file that ships with the plugin. The sources and the bundle lie at different depths below its root. */
export function packaged(...path: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "plugin.yaml")) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...path);
}
