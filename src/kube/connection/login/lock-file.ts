import { rmSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { whileTemporary } from "../../../scratch.ts";

/** A lock as client-go makes it: an empty file. One that is older than `abandonedMs` was left by a killed process. */
export async function withLockFile<T>(path: string, abandonedMs: number, use: () => Promise<T>): Promise<T> {
  while (!create(path)) {
    const lock = statSync(path, { throwIfNoEntry: false });
    if (lock && Math.abs(Date.now() - lock.mtimeMs) > abandonedMs) rmSync(path, { force: true });
    else await sleep(50);
  }
  return whileTemporary(path, use);
}

function create(path: string): boolean {
  try {
    writeFileSync(path, "", { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
