import { join } from "node:path";
import { describe, test } from "vitest";
import { applyCrds, clusterRoles, crds, create, get, kubectl, list, until } from "../../support/cluster.ts";
import { edit, helmBinary, ok, root, run, write } from "../../support/tools.ts";
import { toVerify } from "../../support/verify.ts";

/** The plugin's own process, which a signal reaches. */
const start = (s, args = []) =>
  run(process.execPath, [join(root, "bin/finalizer-guard.cjs"), ...s.words(args)], {
    env: { HELM_BIN: helmBinary(s.major) },
  });

describe.concurrent("what verify touches", () => {
  test("it refuses a cluster with the chart's CRDs, or with an object that a hook would replace", async (t) => {
    const s = await toVerify(t, "kiali-like");
    const role = await create(clusterRoles, { metadata: { name: `${s.id}-setup` } });
    write(s.chart, {
      "templates/hook.yaml": `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ${s.id}-setup, annotations: {helm.sh/hook: pre-install}}}`,
    });
    t.expect(await s.verify()).toMatchObject({
      exitCode: 2,
      stderr: t.expect.stringContaining(`already has ClusterRole ${s.id}-setup`),
    });

    await applyCrds(s.chart);
    const refused = await s.report();
    t.expect([refused.exitCode, refused.error.message]).toEqual([
      2,
      t.expect.stringContaining(`the chart's CRDs: ${s.resource()}`),
    ]);
    t.expect((await s.traces()).filter((name) => !name.startsWith("APIService")).sort()).toEqual([
      `ClusterRole/${s.id}-setup`,
      `CustomResourceDefinition/${s.resource()}`,
    ]);
    t.expect((await get(clusterRoles, undefined, role.metadata.name)).metadata.uid).toBe(role.metadata.uid);
  });

  test("it finds a leak by its field manager, and spares what others have or make meanwhile", async (t) => {
    const prepare = ({ chart, id, group }) => {
      edit(chart, "files/controller.mjs", (text) => text.replace("example-operator", `${id}-operator`));
      edit(chart, "templates/rbac.yaml", (text) =>
        text.replace(
          "rules:\n",
          "$&  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list, patch, create]}\n",
        ),
      );
      edit(chart, "files/operator.mjs", (text) =>
        text.replace(
          "await finalizing",
          `await create(roles, { metadata: { name: "${id}-shared", labels: { app: "console" } } });
          finalizing({ apiVersion: "networking.k8s.io/v1", plural: "networkpolicies", query: "?labelSelector=app=${id}", finalizer: "${group}/watched", setUp() {} });
          $&`,
        ),
      );
    };
    const s = await toVerify(t, "kiali-like", { prepare, guard: [], major: 3 });
    const policies = "networkpolicies.networking.k8s.io";
    const metadata = { name: "theirs", namespace: s.ns, labels: { app: s.id } };
    await create(policies, { metadata, spec: { podSelector: {} } });
    const running = s.report();
    await s.finalizersOn();
    await create(clusterRoles, { metadata: { name: `${s.id}-by-program`, labels: { app: "console" } } });
    await ok(kubectl(["create", "clusterrole", `${s.id}-for-${s.home}`, "--verb=get", "--resource=pods"]));
    const report = await running;
    t.expect(report, report.stderr).toMatchObject({
      exitCode: 2,
      remains: [],
      errors: [`object-leaks ClusterRole/${s.id}-shared`, `object-stranded NetworkPolicy/theirs ${s.group}/watched`],
    });
    t.expect((await s.traces()).sort()).toEqual([
      `ClusterRole/${s.id}-by-program`,
      `ClusterRole/${s.id}-for-${s.home}`,
    ]);
    t.expect((await get(policies, s.ns, "theirs")).metadata.finalizers).toBeUndefined();
  });

  test("without a custom resource nothing is proved, and a sample is stranded until the guard's scope takes it", async (t) => {
    const s = await toVerify(t, "sdk-like");
    const bare = [...s.shape.bare, "--settle=2s"];
    const idle = await s.verify(...bare);
    t.expect([idle.exitCode, idle.stdout], idle.all).toEqual([0, t.expect.stringContaining("Nothing was proved")]);

    const samples = write(join(s.folder, "samples"), {
      "cache.yaml": `apiVersion: ${s.group}/v1\nkind: Cache\nmetadata: {name: by-hand, namespace: default}\nspec: {}\n`,
      "kustomization.yaml": "resources: [cache.yaml]\n",
    });
    const flags = [...s.shape.bare, "--samples", samples, "--ignore=ConfigMap"];
    const stranded = await s.report(...flags);
    t.expect(stranded, stranded.stderr).toMatchObject({
      exitCode: 2,
      errors: [`object-stranded Cache/by-hand ${s.group}/finalizer`],
    });
    t.expect(stranded.findings[0]).toMatchObject({ namespace: s.home, file: join(samples, "cache.yaml") });

    await ok(s.plugin(["inject", s.chart, "--scope=release"]));
    const refused = await s.report(...flags);
    t.expect(refused.errors).toEqual([`uninstall-fails Chart/${s.id}`]);
    t.expect(refused.findings[0].message).toContain("by-hand");
    const passed = await s.report(...flags, .../--set \S+(?=\.$)/.exec(refused.findings[0].remedy)[0].split(" "));
    t.expect(passed, passed.stderr).toMatchObject({ exitCode: 0, proved: true });
    t.expect(await s.traces()).toEqual([]);
  });

  test("it cleans up after a killed run, after Ctrl-C and after a failed start, and leaves a running one alone", async (t) => {
    const s = await toVerify(t, "kiali-like");
    const killed = start(s, ["--settle=5m"]);
    await s.finalizersOn();
    t.expect(await s.verify()).toMatchObject({
      exitCode: 2,
      stderr: t.expect.stringContaining("another verify of this chart is running"),
    });
    const { uid } = (await get(crds, undefined, s.resource())).metadata;
    killed.kill("SIGKILL");
    await killed;

    // This hook keeps Helm running, so that the signal comes while verify waits for it.
    const container = '{name: wait, image: "{{ .Values.image }}", command: [node, -e, "setInterval(() => {}, 1000)"]}';
    write(s.chart, {
      "templates/slow.yaml": `{{ if .Values.slow }}
        {apiVersion: v1, kind: Pod, metadata: {name: slow, annotations: {helm.sh/hook: post-install}},
         spec: {terminationGracePeriodSeconds: 0, containers: [${container}]}}
        {{ end }}`,
    });
    const interrupted = start(s, ["--set=slow=true"]);
    await until(
      "the CRD is a new one",
      async () => ![uid, undefined].includes((await get(crds, undefined, s.resource()))?.metadata.uid),
    );
    await until("the finalizer is on", async () => (await list(s.resource()))[0]?.metadata.finalizers);
    interrupted.kill("SIGINT");
    t.expect(await interrupted).toMatchObject({
      exitCode: 130,
      stderr: t.expect.stringContaining("That run was killed"),
    });
    t.expect(await s.traces()).toEqual([]);

    const failed = await s.verify("--set=image=lab.invalid/absent:1", "--timeout=5s");
    t.expect([failed.exitCode, failed.stderr]).toEqual([1, t.expect.stringContaining("did not become ready")]);
    t.expect(await s.traces()).toEqual([]);
  });
});
