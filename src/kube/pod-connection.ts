import { readFileSync } from "node:fs";
import { Agent } from "node:https";
import type { Connection } from "./transport.ts";

const account = "/var/run/secrets/kubernetes.io/serviceaccount";

/** The pod's own ServiceAccount. The kubelet replaces the token, so it is read again after a 401. */
export function podConnection(): Connection {
  const { KUBERNETES_SERVICE_HOST: host = "", KUBERNETES_SERVICE_PORT: port = "443" } = process.env;
  const agent = new Agent({ ca: readFileSync(`${account}/ca.crt`), keepAlive: true });
  let token = "";
  return {
    server: `https://${host.includes(":") ? `[${host}]` : host}:${port}`,
    authorize: async (renew) => {
      if (renew || !token) token = readFileSync(`${account}/token`, "utf8").trim();
      return { agent, headers: { authorization: `Bearer ${token}` } };
    },
  };
}
