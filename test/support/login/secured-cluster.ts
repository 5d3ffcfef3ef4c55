import { once } from "node:events";
import { createServer } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { ofRelease } from "../decisions.ts";
import { fakeRelease } from "../fake-api/release.ts";
import { asYaml, crd, identity, rule, workload } from "../manifests.ts";
import { certificate, read, scratch, write } from "../tools.ts";

/** No resolver knows this name. Only a proxy of the test can reach it. */
export const privateName = "api.cluster.test";

const folder = scratch();
await certificate(folder, "tls", "/CN=tester", "-addext", `subjectAltName=IP:127.0.0.1,DNS:${privateName}`);
/** One certificate for every server, as its own authority, and as a user's. */
export const tls = { cert: read(folder, "tls.crt"), key: read(folder, "tls.key") };
export const caFile = join(folder, "tls.crt");
export const caData = btoa(tls.cert);

/** Listens on loopback until the test ends, and gives the port. */
export async function listen({ onTestFinished }, server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/**
 * The fake API server behind TLS and a login, with enough for real Helm: release `rel` in `ns`, an operator and a topic.
 * It lets in the tokens in `tokens`, and the certificate of `tls`. `before` sees each request first, and may give a status.
 */
export async function securedCluster(t, before = () => {}) {
  const api = await fakeRelease();
  t.onTestFinished(api.close);
  api.store.add({ apiVersion: "v1", kind: "Namespace", metadata: { name: "ns" } });
  api.add("Topic", "orders", ofRelease());
  api.store.add(recordOf(installed()));
  const tokens = new Set();
  const seen = [];
  const options = { ...tls, ca: tls.cert, requestCert: true, rejectUnauthorized: false };
  const server = createServer(options, async (incoming, response) => {
    const { method, url, headers, socket } = incoming;
    const token = headers.authorization?.replace("Bearer ", "");
    const request = { method, url, headers, token, byHelm: headers["user-agent"]?.startsWith("Helm") };
    seen.push(request);
    const body = await text(incoming).catch(() => "");
    const status = (await before(request)) ?? (tokens.has(token) || socket.authorized ? 200 : 401);
    const answer = (code, value) =>
      response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(value));
    const path = url.split("?")[0];
    if (status !== 200) return answer(status, { kind: "Status", apiVersion: "v1", status: "Failure", code: status });
    if (path === "/version") return answer(200, { major: "1", minor: "34", gitVersion: "v1.34.0" });
    if (path === "/api") return answer(200, { versions: ["v1"] });
    if (request.byHelm && ["PUT", "POST"].includes(method)) return answer(200, api.store.add(recordIn(body)));
    const passed = { method, headers: { accept: headers.accept }, body: (!request.byHelm && body) || undefined };
    const inner = await fetch(api.connection.server + url, passed).catch(() => undefined);
    return inner ? answer(inner.status, await inner.json()) : response.destroy();
  });
  const port = await listen(t, server);
  const entry = { server: `https://127.0.0.1:${port}`, "certificate-authority-data": caData };
  return {
    ...api,
    port,
    tokens,
    seen,
    entry,
    /** What is left of the release. */
    left: () => [...api.names(), ...api.store.all("Secret").map(({ metadata }) => metadata.name)],
    /** Writes a kubeconfig, and gives its path. */
    kubeconfig: (user, cluster) =>
      join(
        write(scratch(), { config: JSON.stringify(kubeconfigOf({ ...entry, ...cluster }, user), null, 2) }),
        "config",
      ),
  };
}

export const kubeconfigOf = (cluster, user) => ({
  apiVersion: "v1",
  kind: "Config",
  "current-context": "test",
  contexts: [{ name: "test", context: { cluster: "test", user: "me", namespace: "ns" } }],
  clusters: [{ name: "test", cluster }],
  users: [{ name: "me", user }],
});

function installed() {
  const topic = { apiVersion: "demo.io/v1", kind: "Topic", metadata: { name: "orders" } };
  const files = [{ name: "crds/topics.yaml", data: btoa(asYaml(crd("topics.demo.io", "Topic"))) }];
  return {
    name: "rel",
    namespace: "ns",
    version: 1,
    info: { status: "deployed", first_deployed: "2026-01-01T00:00:00Z", last_deployed: "2026-01-01T00:00:00Z" },
    chart: { metadata: { apiVersion: "v2", name: "demo", version: "1.0.0" }, files },
    manifest: asYaml(workload("op"), identity("op", [rule("demo.io", "topics")]), topic),
  };
}

/** Helm writes nothing here but its records, in JSON or in protobuf. */
function recordIn(body) {
  const [packed] = /H4sI[\w+/=]+/.exec(body.startsWith("{") ? atob(JSON.parse(body).data.release) : body);
  return recordOf(JSON.parse(gunzipSync(Buffer.from(packed, "base64"))));
}

function recordOf(release) {
  return {
    apiVersion: "v1",
    kind: "Secret",
    type: "helm.sh/release.v1",
    metadata: {
      name: `sh.helm.release.v1.rel.v${release.version}`,
      namespace: "ns",
      labels: { owner: "helm", name: "rel", status: release.info.status, version: String(release.version) },
    },
    data: { release: btoa(gzipSync(JSON.stringify(release)).toString("base64")) },
  };
}
