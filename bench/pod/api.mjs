// The least that talks to an API server: from a pod, or from outside with BENCH_* set.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";

const account = "/var/run/secrets/kubernetes.io/serviceaccount";
const { BENCH_SERVER, BENCH_TOKEN, BENCH_CA, KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT } = process.env;
const server = BENCH_SERVER ?? `https://${KUBERNETES_SERVICE_HOST}:${KUBERNETES_SERVICE_PORT}`;
const agent = new Agent({ ca: BENCH_CA ?? readFileSync(`${account}/ca.crt`), keepAlive: true });
const authorization = `Bearer ${BENCH_TOKEN ?? readFileSync(`${account}/token`, "utf8")}`;
const consoles = "/apis/kiali-like.example.com/v1/namespaces/bench/consoles";

export const metadataOnly = (kind) => ({ accept: `application/json;as=${kind};g=meta.k8s.io;v=v1` });

/** A path that does not start with `/apis` is one below the Consoles. */
export function open(method, path, headers, body) {
  const options = { method, agent, headers: { authorization, "content-type": "application/json", ...headers } };
  return new Promise((resolve, reject) =>
    request(server + (path.startsWith("/apis") ? path : consoles + path), options, resolve)
      .on("error", reject)
      .end(body && JSON.stringify(body)),
  );
}

export async function api(...args) {
  const response = await open(...args);
  const text = Buffer.concat(await response.toArray()).toString();
  if (response.statusCode >= 300) throw new Error(text);
  return text;
}

export async function inParallel(values, act) {
  const queue = values.values();
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      for (const value of queue) await act(value);
    }),
  );
}
