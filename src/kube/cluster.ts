import type { Client } from "./client.ts";

/** One command's connection. Namespaces and releases are given with each call. */
export interface Cluster {
  /** The kubeconfig's name for it. */
  context: string;
  /** It sends nothing more once `signal` has fired. */
  client: Client;
  signal: AbortSignal;
}
