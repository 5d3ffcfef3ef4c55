import { setMaxListeners } from "node:events";
import { exitCodes, Failure } from "../failure.ts";
import { stopRunningHelms } from "../helm/run.ts";
import { ApiError } from "../kube/api-error.ts";
import { Client } from "../kube/client.ts";
import type { Cluster } from "../kube/cluster.ts";
import { currentLogin } from "../kube/connection/login/login.ts";
import { userConnection } from "../kube/connection/user-connection.ts";
import { parseExactly } from "../kube/exact-json.ts";
import { pluginCommand } from "../printed-commands.ts";
import { note } from "./output/print.ts";

/**
 * Connects as Helm does, and gives Helm's namespace too.
 * Ctrl-C stops Helm and every request that has not been sent, and a second one ends the process.
 */
export async function withCluster<T>(
  use: (cluster: Cluster, namespace: string) => Promise<T>,
  afterInterrupt = "Run the same command again to finish.",
): Promise<T> {
  const login = currentLogin();
  const { settings } = login;
  const stop = new AbortController();
  const interrupt = (): void => {
    if (stop.signal.aborted) process.exit(exitCodes.interrupted);
    stop.abort();
    login.interrupt();
    stopRunningHelms();
  };
  // Not `once`: while a child runs, execa ends the process at a signal that has no other listener left.
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  const { signal } = stop;
  // Every request that waits for its retry listens.
  setMaxListeners(0, signal);
  const onRetry = (error: Error): void => note(`retrying ${error.message}`);
  const connection = userConnection(login, process.env);
  const client = new Client(connection, { onRetry, parse: parseExactly }).within({ signal });
  try {
    // A prompt comes before any output, and before any deadline runs.
    await connection.authorize(false);
    return await use({ context: settings.context, client, signal }, settings.namespace);
  } catch (error) {
    if (stop.signal.aborted) throw new Failure("interrupted", afterInterrupt, exitCodes.interrupted);
    if (!(error instanceof ApiError)) throw error;
    const remedy = error.refusedBy
      ? `Look for the cause with: ${pluginCommand("doctor", "-A")}`
      : `Check the cluster of context ${settings.context} and your rights there, then run this again.`;
    throw new Failure(error.message, remedy);
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
