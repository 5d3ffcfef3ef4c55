import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const temporary = new Set<string>();

function remove(path: string): void {
  temporary.delete(path);
  if (existsSync(path)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Removes a path once `use` has ended, or the process does. */
export async function whileTemporary<T>(path: string, use: (path: string) => Promise<T>): Promise<T> {
  if (!process.listeners("exit").includes(removeAll)) process.on("exit", removeAll);
  temporary.add(path);
  try {
    return await use(path);
  } finally {
    remove(path);
  }
}

function removeAll(): void {
  for (const path of temporary) remove(path);
}

export function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  return whileTemporary(mkdtempSync(join(tmpdir(), "finalizer-guard-")), use);
}
