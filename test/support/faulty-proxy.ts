import { once } from "node:events";
import { createServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { exchange } from "../../src/kube/connection/transport.ts";
import { connection } from "./cluster.ts";
import { certificate, read, scratch, write } from "./tools.ts";

const keys = scratch();
await certificate(keys, "proxy", "/CN=proxy", "-addext", "subjectAltName=IP:127.0.0.1");

/**
 * Stands between the plugin and the real API server. `fault` sees each of the plugin's requests, and returns true if
 * it has dealt with it. Helm's own requests pass.
 */
export async function faultyProxy({ onTestFinished }, fault) {
  const folder = write(scratch(), { token: "first" });
  const deletes = [];
  let number = 0;
  const handle = async (request, response) => {
    const { method, url: path } = request;
    const body = (await buffer(request)).toString() || undefined;
    const forward = async () => {
      const { agent, headers } = await connection.authorize();
      const passed = {
        accept: request.headers.accept?.replace(/.*protobuf.*/, "application/json") ?? "*/*",
        "content-type": "application/json",
        ...headers,
      };
      if (method === "DELETE") deletes.push(path.split("/").at(-1));
      return exchange(connection.server, { method, path, body, agent, headers: passed, timeoutMs: 30_000 });
    };
    const refuse = (code, headers = {}) =>
      Boolean(response.writeHead(code, headers).end(JSON.stringify({ kind: "Status", code, message: "injected" })));
    const ours = request.headers["user-agent"] === "finalizer-guard";
    if (ours && request.headers.authorization !== `Bearer ${read(folder, "token")}`) return refuse(401);
    if (
      ours &&
      (await fault({
        number: ++number,
        method,
        path,
        response,
        forward,
        refuse,
        deletes,
        setToken: (token) => write(folder, { token }),
      }))
    )
      return;
    const { status, text } = await forward();
    response.writeHead(status, { "content-type": "application/json" }).end(text);
  };
  const server = createServer({ key: read(keys, "proxy.key"), cert: read(keys, "proxy.crt") }, (request, response) =>
    handle(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const cluster = {
    server: `https://127.0.0.1:${server.address().port}`,
    "certificate-authority": join(keys, "proxy.crt"),
  };
  const entries = {
    contexts: [{ name: "p", context: { cluster: "p", user: "p" } }],
    clusters: [{ name: "p", cluster }],
    users: [{ name: "p", user: { tokenFile: "token" } }],
  };
  write(folder, { config: JSON.stringify({ apiVersion: "v1", kind: "Config", "current-context": "p", ...entries }) });
  return { env: { KUBECONFIG: join(folder, "config") }, deletes };
}
