import type { Client } from "./client.ts";
import type { Connection } from "./connection/transport.ts";

/** One command's use of a cluster. */
export interface Cluster {
  client: Client;
  /** For a client that has to go on after an interrupt. */
  connection: Connection;
  context: string;
  namespace: string;
  signal: AbortSignal;
}
