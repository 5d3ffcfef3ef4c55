import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/**
 * GitHub finds a file only by its path from the repository's root. Outside a repository the path counts from the
 * working directory, and is absolute if the file is not below that.
 */
export function pathInRepository(file: string): string {
  // A place in rendered YAML or in a pulled chart is no file here.
  if (!existsSync(file)) return file;
  const path = resolve(file);
  // The working directory first: a chart in a submodule is still placed in the repository that is being checked.
  const roots = [rootAbove(process.cwd()), rootAbove(dirname(path)), process.cwd()];
  const inside = roots
    .flatMap((root) => (root ? relative(root, path) : []))
    .find((below) => below.split(sep)[0] !== ".." && !isAbsolute(below));
  return inside?.replaceAll(sep, "/") ?? path;
}

function rootAbove(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : rootAbove(dirname(folder));
}
