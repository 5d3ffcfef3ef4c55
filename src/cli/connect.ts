import { exitCodes, Failure } from "../failure.ts";
import { ApiError } from "../kube/api-error.ts";
import { Client } from "../kube/client.ts";
import type { Cluster } from "../kube/cluster.ts";
import { clusterSettings } from "../kube/connection/kubeconfig.ts";
import { userConnection } from "../kube/connection/user-connection.ts";
import { note } from "./output/print.ts";

/** Connects as Helm does. Ctrl-C stops every request that has not been sent, and a second one ends the process. */
export async function withCluster(use: (cluster: Cluster) => Promise<number>): Promise<number> {
  const settings = clusterSettings(process.env);
  const stop = new AbortController();
  const interrupt = (): void => stop.abort();
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  const connection = userConnection(settings, process.env);
  const client = new Client(connection, { signal: stop.signal, onRetry: (error) => note(`retrying ${error.message}`) });
  try {
    return await use({
      client,
      connection,
      context: settings.context,
      namespace: settings.namespace,
      signal: stop.signal,
    });
  } catch (error) {
    if (stop.signal.aborted)
      throw new Failure("interrupted", "Run the same command again to finish.", exitCodes.interrupted);
    if (!(error instanceof ApiError)) throw error;
    const remedy = error.fromWebhook
      ? "Look for the cause with: helm finalizer-guard doctor -A"
      : `Check the cluster of context ${settings.context} and your rights there, then run this again.`;
    throw new Failure(error.message, remedy);
  }
}
