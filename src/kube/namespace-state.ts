import { tolerate } from "./api-error.ts";
import type { Client } from "./client.ts";
import { namespaces, pathOf } from "./paths.ts";

export type ClosedState = "terminating" | "deleted";

/** Why nothing can be created in a namespace. One that may not be read counts as open. */
export async function closedState(client: Client, name: string): Promise<ClosedState | undefined> {
  const state = client.find(pathOf(namespaces, undefined, name), { once: true }).then((found) => {
    if (!found) return "deleted";
    return found.metadata.deletionTimestamp ? "terminating" : undefined;
  });
  return tolerate(state, 403);
}
