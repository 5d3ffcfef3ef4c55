import { setTimeout as sleep } from "node:timers/promises";
import { tolerate } from "./api-error.ts";
import type { Client } from "./client.ts";

export interface RemoveOptions {
  /** With it, an object that has changed since is left too. */
  resourceVersion?: string;
  /** What it owns stays. */
  orphan?: boolean;
}

/** Deletes exactly the object that was seen. That it is gone, or has been replaced, is fine. */
export async function remove(
  client: Client,
  path: string,
  uid: string | undefined,
  { resourceVersion, orphan }: RemoveOptions = {},
): Promise<boolean> {
  const body = { propagationPolicy: orphan ? "Orphan" : "Background", preconditions: { uid, resourceVersion } };
  return Boolean(await tolerate(client.request("DELETE", path, { body }), 404, 409));
}

/** Asks what is left, ever less often, until nothing is or the deadline has come. Returns the last answer. */
export async function untilNone<T>(left: () => Promise<T[]>, deadline: number, signal?: AbortSignal): Promise<T[]> {
  for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 1.5, 1000)) {
    const found = await left();
    if (found.length === 0 || Date.now() + pauseMs > deadline) return found;
    await sleep(pauseMs, undefined, { signal });
  }
}
