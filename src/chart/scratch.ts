import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../failure.ts";

export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "finalizer-guard-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Copies what Helm would read, following links as Helm does. The copy holds no link and can be written to. */
export function copyChart(from: string, to: string, above: string[] = []): void {
  const real = realpathSync(from);
  if (above.includes(real)) throw new Failure(`${from} links to a folder that holds it`, "Remove that link.");
  const entries = readdirSync(from).filter((name) => name !== ".git" && name !== "node_modules");
  mkdirSync(to, { recursive: true });
  for (const name of entries) {
    const stats = statSync(join(from, name), { throwIfNoEntry: false });
    if (!stats)
      throw new Failure(`${join(from, name)} is a link to nothing`, "Remove the link, or restore what it points at.");
    if (stats.isDirectory()) copyChart(join(from, name), join(to, name), [...above, real]);
    if (!stats.isFile()) continue;
    copyFileSync(join(from, name), join(to, name));
    chmodSync(join(to, name), stats.mode | 0o200);
  }
}
