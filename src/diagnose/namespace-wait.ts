import type { Client } from "../kube/client.ts";
import { namespaces, pathOf } from "../kube/paths.ts";
import { untilNone } from "../kube/removal.ts";
import type { KubeObject, Metadata } from "../model/kube-object.ts";
import { type Evidence, failingConditions } from "./evidence.ts";

export interface TerminatingNamespace {
  name: string;
  conditions: Evidence[];
}

/** Returns the deleted namespace if it is still there at the deadline, or nothing once it is gone or made anew. */
export async function awaitNamespace(
  client: Client,
  { name, uid }: Metadata,
  deadline: number,
  signal?: AbortSignal,
): Promise<TerminatingNamespace | undefined> {
  const look = async (): Promise<KubeObject[]> => {
    const live = await client.find(pathOf(namespaces, undefined, name));
    return live && live.metadata.uid === uid ? [live] : [];
  };
  const [left] = await untilNone(look, deadline, signal);
  return left && { name, conditions: failingConditions(left) };
}
