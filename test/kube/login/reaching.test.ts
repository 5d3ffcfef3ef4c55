import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, test } from "vitest";
import { agentFor } from "../../../src/kube/connection/agent.ts";
import { clusterSettings } from "../../../src/kube/connection/kubeconfig.ts";
import { exchange } from "../../../src/kube/connection/transport.ts";
import { httpsProxy, socksProxy } from "../../support/login/proxies.ts";
import { caFile, listen, privateName, securedCluster, tls } from "../../support/login/secured-cluster.ts";
import { certificate, helm, helms, ok, plugin, read, scratch } from "../../support/tools.ts";

const password = "p@ss:word";
const get = async (server, proxy, trust) =>
  exchange(server, {
    method: "GET",
    path: "/api",
    headers: {},
    agent: await agentFor(server, proxy, trust),
    timeoutMs: 60_000,
  });

/** Both Helms take the kubeconfig, and so does the plugin with its own calls to Helm. */
async function expectAllReach(t, env, major) {
  await Promise.all(helms.map((each) => ok(helm(each, ["list"], { env }))));
  t.expect((await ok(plugin(["drain", "rel", "--dry-run"], { major, env }))).stdout).toContain(
    "1 object would be deleted",
  );
}

describe.concurrent("a cluster is reached", () => {
  test("through the SOCKS proxy of proxy-url, with a password and a name that only the proxy knows", async (t) => {
    const cluster = await securedCluster(t, ({ token }) => (token === "mine" ? 200 : 401));
    const { address, asked } = await socksProxy(t, cluster.port, `me:${password}`);
    const entry = {
      server: `https://${privateName}`,
      "proxy-url": `socks5://me:${encodeURIComponent(password)}@${address}`,
    };
    await expectAllReach(t, { KUBECONFIG: cluster.kubeconfig({ token: "mine" }, entry) }, 3);
    t.expect(new Set(asked)).toEqual(new Set([privateName]));
  });

  test("through the SOCKS proxy of HTTPS_PROXY, with a client certificate", async (t) => {
    const cluster = await securedCluster(t);
    const { address } = await socksProxy(t, cluster.port);
    const user = { "client-certificate": caFile, "client-key-data": btoa(tls.key) };
    const KUBECONFIG = cluster.kubeconfig(user, { server: `https://${privateName}:6443` });
    await expectAllReach(t, { KUBECONFIG, HTTPS_PROXY: `socks5://${address}` }, 4);
  });

  test("through an HTTPS proxy, on the machine's authorities, from a kubeconfig in UTF-16 and YAML 1.1", async (t) => {
    const cluster = await securedCluster(t, ({ token }) => (token === "mine" ? 200 : 401));
    const { address } = await httpsProxy(t, cluster.port);
    const KUBECONFIG = join(scratch(), "config");
    const text = `\ufeffcurrent-context: test
contexts: [{name: test, context: {cluster: test, user: me, namespace: ns}}]
clusters:
- {name: base, cluster: &base {server: "https://${privateName}", insecure-skip-tls-verify: no}}
- {name: test, cluster: {<<: *base, proxy-url: "https://${address}"}}
users: [{name: me, user: {token: mine, tokenFile: missing}}]
---
`;
    writeFileSync(KUBECONFIG, text, "utf16le");
    t.expect(clusterSettings({ KUBECONFIG }).cluster["insecure-skip-tls-verify"]).toBe(false);
    await expectAllReach(t, { KUBECONFIG, SSL_CERT_FILE: caFile }, 4);
  });
});

test("in a SOCKS tunnel the certificate is held against the server's name or address", async (t) => {
  const cluster = await securedCluster(t, () => 200);
  const proxy = `socks5://${(await socksProxy(t, cluster.port)).address}`;
  t.expect((await get(cluster.entry.server, proxy, { ca: tls.cert })).status).toBe(200);
  await t.expect(get("https://127.0.0.2", proxy, { ca: tls.cert })).rejects.toThrow(/127.0.0.2 is not in the cert/);
  t.expect((await get("https://127.0.0.2", proxy, { ca: tls.cert, serverName: privateName })).status).toBe(200);
  await t.expect(get(cluster.entry.server, proxy, {})).rejects.toThrow(/self.signed/);
  t.expect((await get(cluster.entry.server, proxy, { insecure: true })).status).toBe(200);
});

test("a proxy's errors do not show its password", async (t) => {
  const cluster = await securedCluster(t);
  const { address } = await socksProxy(t, cluster.port, "me:right");
  await t
    .expect(get(cluster.entry.server, `socks5://me:wrong@${address}`, {}))
    .rejects.toThrow(/^Socks5 Authentication failed$/);
  await t
    .expect(get(cluster.entry.server, `ftp://me:wrong@${address}`, {}))
    .rejects.toThrow(/^the proxy's address is not [^@]+$/);
});

test("an intermediate authority is trusted without its root", async (t) => {
  const folder = scratch();
  await certificate(folder, "middle", "/CN=middle", "-CA", caFile, "-CAkey", caFile.replace(/crt$/, "key"));
  await certificate(
    folder,
    "leaf",
    "/CN=leaf",
    "-CA",
    "middle.crt",
    "-CAkey",
    "middle.key",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
  );
  const server = createServer({ cert: read(folder, "leaf.crt"), key: read(folder, "leaf.key") }, (_, response) =>
    response.end(),
  );
  const address = `https://127.0.0.1:${await listen(t, server)}`;
  t.expect((await get(address, undefined, { ca: read(folder, "middle.crt") })).status).toBe(200);
});
