import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { dump } from "js-yaml";
import { test, vi } from "vitest";
import { clusterSettings } from "../../../src/kube/connection/kubeconfig.ts";
import { Login } from "../../../src/kube/connection/login/login.ts";
import { idToken, oidcProvider } from "../../support/login/oidc-provider.ts";
import { caFile, kubeconfigOf, securedCluster } from "../../support/login/secured-cluster.ts";
import { helm, helms, ok, plugin, read, scratch, write } from "../../support/tools.ts";

const loginOf = (KUBECONFIG) => new Login(clusterSettings({ KUBECONFIG }));

test.concurrent.for(helms)(
  "Helm %i: an uninstall outlives two id-tokens, and Helm logs in afterwards",
  async (major, t) => {
    const cluster = await securedCluster(t, ({ method, byHelm }) => {
      if (method === "DELETE" && !byHelm && provider.refreshes === 1) cluster.tokens.clear();
    });
    const provider = await oidcProvider(t, cluster.tokens, { secretIn: major === 3 ? "header" : "body" });
    const authority =
      major === 3 ? { "idp-certificate-authority-data": undefined, "idp-certificate-authority": caFile } : {};
    const { users, ...rest } = kubeconfigOf(cluster.entry, provider.user(authority));
    const before = `# Mine.\n${dump({ users, "x-note": "kept" }, { lineWidth: -1 })}`;
    const folder = write(scratch(), { first: dump(rest), real: before });
    chmodSync(join(folder, "real"), 0o640);
    symlinkSync("real", join(folder, "link"));
    const env = { KUBECONFIG: ["first", "link"].map((name) => join(folder, name)).join(delimiter) };

    const { all } = await ok(plugin(["uninstall", "rel", "--yes"], { major, env, cwd: scratch() }));
    t.expect([cluster.left(), provider.refreshes, provider.reuses]).toEqual([[], 2, 0]);
    const [token] = cluster.tokens;
    t.expect(all).not.toMatch(/refresh-\d|eyJ/);
    t.expect(read(folder, "real")).toBe(before.replace(/eyJ\S+/, `"${token}"`).replace("refresh-0", '"refresh-2"'));
    t.expect([readdirSync(folder), read(folder, "first")]).toEqual([["first", "link", "real"], dump(rest)]);
    t.expect([lstatSync(join(folder, "link")).isSymbolicLink(), statSync(join(folder, "real")).mode & 0o777]).toEqual([
      true,
      0o640,
    ]);

    write(folder, { real: read(folder, "real").replace(token, idToken(-60)) });
    await ok(helm(major, ["list"], { env }));
    t.expect([provider.refreshes, provider.reuses]).toEqual([3, 0]);
  },
);

test("runs at the same time spend one refresh token, also past the locks of a killed run", async (t) => {
  const cluster = await securedCluster(t);
  const provider = await oidcProvider(t, cluster.tokens);
  const path = cluster.kubeconfig(provider.user({ "id-token": undefined }));
  for (const lock of ["config.lock", "config.refresh.lock"])
    utimesSync(join(write(dirname(path), { [lock]: "" }), lock), 0, 0);
  const credentials = await Promise.all([1, 2, 3].map(() => loginOf(path).credential()));
  t.expect(credentials.map(({ token }) => cluster.tokens.has(token))).toEqual([true, true, true]);
  t.expect([provider.refreshes, provider.reuses, readdirSync(dirname(path))]).toEqual([1, 0, ["config"]]);
});

test("an id-token is replaced before it expires, with the refresh token that is in the file by then", async (t) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  t.onTestFinished(() => void vi.useRealTimers());
  const cluster = await securedCluster(t);
  const provider = await oidcProvider(t, cluster.tokens);
  const first = idToken(100);
  const path = cluster.kubeconfig(provider.user({ "id-token": first, "refresh-token": "spent-by-kubectl" }));
  const login = loginOf(path);
  t.expect((await login.credential()).token).toBe(first);
  write(dirname(path), { config: readFileSync(path, "utf8").replace("spent-by-kubectl", "refresh-0") });
  vi.setSystemTime(Date.now() + 95_000);
  const [{ token }] = await Promise.all([login.credential(), login.credential()]);
  t.expect([[...cluster.tokens], provider.reuses]).toEqual([[token], 0]);
});

test("a new refresh token is saved even if no id-token comes with it", async (t) => {
  const cluster = await securedCluster(t);
  const path = cluster.kubeconfig((await oidcProvider(t, cluster.tokens, { withIdToken: false })).user());
  await t.expect(loginOf(path).credential()).rejects.toThrow("has no id_token");
  t.expect(JSON.parse(readFileSync(path, "utf8")).users[0].user["auth-provider"].config["refresh-token"]).toBe(
    "refresh-1",
  );
});

test.for([
  [{ "refresh-token": "secret-and-old" }, /refused the refresh token: 400 invalid_grant TOKEN is spent$/],
  [{ "refresh-token": undefined }, /user me has no valid id-token, and no refresh-token$/],
  [{ "idp-certificate-authority-data": undefined }, /cannot reach the OIDC provider at .*self.signed/],
  [{ "client-id": undefined }, /needs an idp-issuer-url and a client-id$/],
])("a login that fails says why, and changes nothing: %o", async ([config, cause], t) => {
  const cluster = await securedCluster(t);
  const path = cluster.kubeconfig((await oidcProvider(t, cluster.tokens, { secretIn: "body" })).user(config));
  const before = readFileSync(path, "utf8");
  await t.expect(loginOf(path).credential()).rejects.toThrow(cause);
  t.expect([readFileSync(path, "utf8"), readdirSync(dirname(path))]).toEqual([before, ["config"]]);
});
