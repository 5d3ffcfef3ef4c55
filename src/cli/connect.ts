import { exitCodes, Failure } from "../failure.ts";
import { ApiError } from "../kube/api-error.ts";
import { Client } from "../kube/client.ts";
import type { Cluster } from "../kube/cluster.ts";
import { clusterSettings } from "../kube/connection/kubeconfig.ts";
import { userConnection } from "../kube/connection/user-connection.ts";
import { parseExactly } from "../kube/exact-json.ts";
import { note } from "./output/print.ts";

/**
 * Connects as Helm does, and gives Helm's namespace too.
 * Ctrl-C stops every request that has not been sent, and a second one ends the process.
 */
export async function withCluster<T>(use: (cluster: Cluster, namespace: string) => Promise<T>): Promise<T> {
  const settings = clusterSettings(process.env);
  const stop = new AbortController();
  const interrupt = (): void => stop.abort();
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  const { signal } = stop;
  const onRetry = (error: Error): void => note(`retrying ${error.message}`);
  const client = new Client(userConnection(settings, process.env), { onRetry, parse: parseExactly }).within({ signal });
  try {
    return await use({ context: settings.context, client, signal }, settings.namespace);
  } catch (error) {
    if (stop.signal.aborted)
      throw new Failure("interrupted", "Run the same command again to finish.", exitCodes.interrupted);
    if (!(error instanceof ApiError)) throw error;
    const remedy = error.refusedBy
      ? "Look for the cause with: helm finalizer-guard doctor -A"
      : `Check the cluster of context ${settings.context} and your rights there, then run this again.`;
    throw new Failure(error.message, remedy);
  }
}
