import { readFileSync } from "node:fs";
import { Agent } from "node:https";
import type { Connection } from "./transport.ts";

export const podAccount = "/var/run/secrets/kubernetes.io/serviceaccount";

export function podServer({
  KUBERNETES_SERVICE_HOST: host = "",
  KUBERNETES_SERVICE_PORT: port = "443",
}: NodeJS.ProcessEnv): string {
  return `https://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** The pod's own ServiceAccount. The kubelet replaces the token, so it is read again after a 401. */
export function podConnection(): Connection {
  const agent = new Agent({ ca: readFileSync(`${podAccount}/ca.crt`), keepAlive: true });
  let token = "";
  return {
    server: podServer(process.env),
    authorize: async (renew) => {
      if (renew || !token) token = readFileSync(`${podAccount}/token`, "utf8").trim();
      return { agent, headers: { authorization: `Bearer ${token}` } };
    },
  };
}
