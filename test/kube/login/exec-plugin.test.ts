import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, test, vi } from "vitest";
import { Client } from "../../../src/kube/client.ts";
import { clusterSettings } from "../../../src/kube/connection/kubeconfig.ts";
import { Login } from "../../../src/kube/connection/login/login.ts";
import { userConnection } from "../../../src/kube/connection/user-connection.ts";
import { credentialPlugin, onTerminal } from "../../support/login/credential-plugin.ts";
import { securedCluster, tls } from "../../support/login/secured-cluster.ts";
import { helm, helms, ok, plugin, scratch, write } from "../../support/tools.ts";

const clientOf = (KUBECONFIG) => new Client(userConnection(new Login(clusterSettings({ KUBECONFIG })), {}));
const namespace = "/api/v1/namespaces/ns";
const chart = () => write(scratch(), { "Chart.yaml": "apiVersion: v2\nname: demo\nversion: 1.0.0\n" });

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("a whole uninstall takes one prompt, and the credential plugin is told what Helm tells it", async (t) => {
    const cluster = await securedCluster(t);
    cluster.tokens.add("typed");
    const mode = major === 3 ? { version: "v1beta1" } : { interactiveMode: "Always" };
    const { exec, runs } = credentialPlugin({ asks: true, provideClusterInfo: true, ...mode });
    const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "test" } }];
    const env = { KUBECONFIG: cluster.kubeconfig({ exec, as: "admin" }, { extensions }), TMPDIR: scratch() };
    await ok(onTerminal(major, ["list"], ["typed\n"], { env }));
    await ok(onTerminal(major, ["finalizer-guard", "uninstall", "rel"], ["typed\n"], { env }));
    const [byHelm, ...byPlugin] = runs();
    t.expect(byHelm.spec).toMatchObject({ interactive: true, cluster: { config: { audience: "test" } } });
    t.expect([byPlugin, cluster.left(), readdirSync(env.TMPDIR)]).toEqual([[byHelm], [], []]);
    t.expect(new Set(cluster.seen.map(({ headers }) => headers["impersonate-user"]))).toEqual(new Set(["admin"]));
  });

  test("a credential may be a client certificate", async (t) => {
    const cluster = await securedCluster(t);
    const status = { clientCertificateData: tls.cert, clientKeyData: tls.key };
    const { exec, runs } = credentialPlugin({ interactiveMode: "Never", status });
    const env = { KUBECONFIG: cluster.kubeconfig({ exec }) };
    await ok(helm(major, ["list"], { env }));
    await ok(onTerminal(major, ["finalizer-guard", "drain", "rel"], [], { env }));
    t.expect([runs().map(({ spec }) => spec), cluster.names()]).toEqual([
      [{ interactive: false }, { interactive: false }],
      [],
    ]);
  });
});

describe.concurrent("on a terminal", () => {
  test("a token that is refused after the question costs one more prompt", async (t) => {
    const cluster = await securedCluster(
      t,
      ({ method }) => void (method === "DELETE" && cluster.tokens.delete("first")),
    );
    cluster.tokens.add("first").add("second");
    for (const name of ["a", "b", "c"]) cluster.add("Topic", name);
    const { exec, runs } = credentialPlugin({ asks: true, interactiveMode: "IfAvailable" });
    const env = { KUBECONFIG: cluster.kubeconfig({ exec }) };
    await ok(
      onTerminal(4, ["finalizer-guard", "uninstall", "rel", "--scope=namespace"], ["first\n", "y\n", "second\n"], {
        env,
      }),
    );
    t.expect([runs().length, cluster.left()]).toEqual([2, []]);
  });

  test("an upgrade takes one prompt", async (t) => {
    const cluster = await securedCluster(t);
    cluster.tokens.add("typed");
    const { exec, runs } = credentialPlugin({ asks: true, interactiveMode: "Always" });
    const args = ["finalizer-guard", "upgrade", "rel", chart(), "--drain", "--yes", "--disable-openapi-validation"];
    await ok(onTerminal(3, args, ["typed\n"], { env: { KUBECONFIG: cluster.kubeconfig({ exec }) } }));
    t.expect([runs().length, cluster.store.all("Secret").length]).toEqual([1, 2]);
  });

  test("Ctrl-C at the prompt ends the run", async (t) => {
    const cluster = await securedCluster(t);
    const { exec } = credentialPlugin({ asks: true, interactiveMode: "Always" });
    const env = { KUBECONFIG: cluster.kubeconfig({ exec }) };
    const { exitCode } = await onTerminal(4, ["finalizer-guard", "uninstall", "rel"], ["\x03"], { env });
    t.expect([exitCode, cluster.seen]).toEqual([130, []]);
  });
});

describe.concurrent("without a terminal", () => {
  test.for([
    ["Always", /has interactiveMode Always, and standard input is not a terminal\nRun this on a terminal/],
    [
      "IfAvailable",
      /failed with exit code 3, and had no terminal to ask on\nRun this on a terminal.* helm list --kubeconfig /,
    ],
  ])("a plugin that asks, with interactiveMode %s, is a clear error", async ([interactiveMode, message], t) => {
    const cluster = await securedCluster(t);
    cluster.tokens.add("given");
    const env = { KUBECONFIG: cluster.kubeconfig({ exec: credentialPlugin({ asks: true, interactiveMode }).exec }) };
    t.expect(await plugin(["doctor"], { env })).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: t.expect.stringMatching(message),
    });
    if (interactiveMode === "Always")
      await ok(plugin(["drain", "rel", "--dry-run"], { env: { ...env, HELM_KUBETOKEN: "given" } }));
    else await ok(plugin(["lint", chart()], { env }));
  });

  test("a Helm that is refused at its start runs again with a new token", async (t) => {
    const cluster = await securedCluster(t, ({ token }) => (token === "token-1" ? 401 : 200));
    const { exec, runs } = credentialPlugin({ interactiveMode: "Never" });
    await ok(plugin(["drain", "rel", "--dry-run"], { env: { KUBECONFIG: cluster.kubeconfig({ exec }) } }));
    t.expect([cluster.seen.find(({ token }) => token === "token-1").byHelm, runs().length]).toEqual([true, 2]);
  });

  test("a token that expires while Helm runs is replaced for that Helm", async (t) => {
    let expired = "none";
    const cluster = await securedCluster(t, async ({ method, byHelm, token }) => {
      if (token === expired) return 401;
      // Helm's uninstall writes its record first. The plugin holds even an expired token for a second.
      if (byHelm && method === "PUT" && expired === "none") expired = await sleep(1100, token);
      return 200;
    });
    const { exec } = credentialPlugin({ interactiveMode: "Never", expires: "2020-01-01T00:00:00Z" });
    await ok(plugin(["uninstall", "rel"], { env: { KUBECONFIG: cluster.kubeconfig({ exec }) }, cwd: scratch() }));
    t.expect([expired, cluster.left()]).toEqual([t.expect.stringMatching(/^token-/), []]);
  });
});

describe.concurrent("a 401", () => {
  test.for([
    ["for the first token gets one new token for all requests", ({ token }) => token === "token-1", 2, "fulfilled"],
    ["for every token does not run the plugin again and again", () => true, 2, "rejected"],
    ["from one API alone does not run the plugin again", ({ url }) => url === namespace, 1, "rejected"],
  ])("%s", async ([, refuses, expected, outcome], t) => {
    const cluster = await securedCluster(t, (request) => (refuses(request) ? 401 : 200));
    const { exec, runs } = credentialPlugin({ interactiveMode: "Never" });
    const client = clientOf(cluster.kubeconfig({ exec }));
    const results = await Promise.allSettled(Array.from({ length: 8 }, () => client.find(namespace, { once: true })));
    t.expect([runs().length, ...new Set(results.map(({ status }) => status))]).toEqual([expected, outcome]);
  });
});

test("a login may take longer than the deadline of the request that waits for it", async (t) => {
  const cluster = await securedCluster(t, () => 200);
  const client = clientOf(cluster.kubeconfig({ exec: credentialPlugin({ interactiveMode: "Never" }).exec }));
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
  t.onTestFinished(() => void vi.useRealTimers());
  const finding = client.within({ deadline: Date.now() + 10_000 }).find(namespace);
  await vi.advanceTimersByTimeAsync(0);
  vi.advanceTimersByTime(120_000);
  t.expect((await finding).metadata.name).toBe("ns");
});

test.for([
  [{ command: "no-such-login", installHint: "Get it from IT." }, /no-such-login was not found$/, "Get it from IT."],
  [{ args: ["-c", "echo '{secret'", "secret"] }, /sh printed no ExecCredential with a status$/, "helm list"],
  [{ args: ["-c", "echo secret; exit 7"] }, /sh failed with exit code 7$/, "helm list"],
  [{ status: { token: "secret", clientKeyData: "secret" } }, /nor a certificate with its key$/, "helm list"],
  [
    { apiVersion: "client.authentication.k8s.io/v1beta1" },
    /answered in \S+v1, and the kubeconfig asks for \S+v1beta1$/,
    "apiVersion",
  ],
])("a plugin that fails is named, and not quoted: %j", async ([entry, cause, remedy], t) => {
  const cluster = await securedCluster(t);
  const { exec } = credentialPlugin({ interactiveMode: "Never", ...entry });
  const failure = await clientOf(cluster.kubeconfig({ exec }))
    .find(namespace)
    .catch((error) => error);
  t.expect([failure.message, failure.remedy]).toEqual([
    t.expect.stringMatching(cause),
    t.expect.stringContaining(remedy),
  ]);
  t.expect(failure.message).not.toContain("secret");
});
