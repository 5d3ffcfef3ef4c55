import { describe, test } from "vitest";
import { stopCommand } from "../../src/diagnose/kubectl.ts";
import {
  client,
  clusterRoleBindings,
  clusterRoles,
  crds,
  create,
  createCrd,
  get,
  kubeconfig,
  list,
  patch,
  remove,
  until,
} from "../support/cluster.ts";
import { faultyProxy } from "../support/faulty-proxy.ts";
import { otherContext } from "../support/printed.ts";
import { scenario } from "../support/scenario.ts";
import { diagnosed, follow, stuckNamespace } from "../support/stuck.ts";
import { edit, ok, read, run, write } from "../support/tools.ts";

/** What exists of the rescue that a plan describes. */
async function traces(plan) {
  const labelSelector = `app.kubernetes.io/instance=${/finalizer-guard-rescue-\w+/.exec(plan)[0]}`;
  const resources = [
    "namespaces",
    clusterRoles,
    clusterRoleBindings,
    "roles.rbac.authorization.k8s.io",
    "rolebindings.rbac.authorization.k8s.io",
  ];
  return (await Promise.all(resources.map((resource) => list(resource, undefined, { labelSelector }))))
    .flat()
    .map(({ metadata }) => metadata.name);
}

describe.concurrent("rescue", () => {
  test("--chart frees a namespace of a cluster-wide operator, also after Ctrl-C and after a kill", async (t) => {
    const { s } = await stuckNamespace(t, "kiali-like", { major: 3 });
    const unconfirmed = await s.plugin(["rescue", "--chart", s.chart]);
    t.expect([unconfirmed.exitCode, unconfirmed.stdout]).toEqual([
      2,
      t.expect.stringContaining(`Console ${s.ns}/main`),
    ]);
    t.expect(unconfirmed.stdout.split("The operator will run")[1]).not.toMatch(/Console|CustomResourceDefinition/);
    t.expect(await traces(unconfirmed.stdout)).toEqual([]);

    await s.patch("consoles", "main", { spec: { protected: true } });
    for (const signal of ["SIGINT", "SIGKILL"]) {
      const running = s.direct(["rescue", "--chart", s.chart, "--yes"]);
      await until("the rescue is set up", async () => (await traces(unconfirmed.stdout)).length >= 3);
      running.kill(signal);
      await running;
      t.expect((await traces(unconfirmed.stdout)).length > 0, signal).toBe(signal === "SIGKILL");
    }
    await s.patch("consoles", "main", { spec: { protected: false } });
    await ok(s.plugin(["rescue", "--chart", s.chart, "--yes"]));
    t.expect([await s.outside(), await traces(unconfirmed.stdout)]).toEqual([[], []]);
    await s.namespaceGone();
  });

  test("--chart frees a namespace of an operator that has only Roles, or says why it cannot", async (t) => {
    const { s, values } = await stuckNamespace(t, "sdk-like");
    const args = ["rescue", "--chart", s.chart, "--yes", ...values];
    const original = read(s.chart, "templates/operator.yaml");
    edit(s.chart, "templates/operator.yaml", (text) => text.replace("WATCH_NAMESPACE", "MY_NAMESPACE"));
    t.expect(await s.plugin(args)).toMatchObject({
      exitCode: 2,
      stderr: t.expect.stringContaining("watches only the namespace that it runs in"),
    });
    write(s.chart, {
      "templates/operator.yaml": original.replace(
        "      volumes:\n",
        "      volumes:\n        - {name: issued, secret: {secretName: issued}}\n",
      ),
    });
    t.expect((await s.plugin(args)).stderr).toContain("needs the Secret issued, which the chart does not render");

    write(s.chart, { "templates/operator.yaml": original });
    t.expect(await s.outside()).toEqual(["pages", "sessions"]);
    const { stdout } = await ok(s.plugin(args));
    t.expect([await s.outside(), await traces(stdout)]).toEqual([[], []]);
    await s.namespaceGone();
  });

  test("--chart ends with exit 3 and the cause when the finalizer needs what is gone", async (t) => {
    const { s, values } = await stuckNamespace(t, "grafana-like");
    const { exitCode, stdout } = await s.plugin(["rescue", "--chart", s.chart, "--yes", "--timeout", "35s", ...values]);
    t.expect([exitCode, stdout]).toEqual([3, t.expect.stringContaining("no Server matches")]);
    t.expect(await traces(stdout)).toEqual([]);
    await follow(s, stdout, "--remove-finalizer", { yes: true });
    t.expect(await s.objects()).toEqual([]);
  });

  test("both rescues reach the Namespace itself and the release's cluster-scoped objects, and no others", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false, major: 3 });
    edit(s.chart, "crds/consoles.yaml", (text) => text.replace("scope: Namespaced", "scope: Cluster"));
    edit(s.chart, "templates/rbac.yaml", (text) =>
      text.replace("rules:\n", `rules:\n  - {apiGroups: [""], resources: [namespaces], verbs: [list, patch]}\n`),
    );
    const finalizer = `${s.group}/finalizer`;
    const onNamespaces = { apiVersion: "v1", plural: "namespaces", finalizer, query: `?labelSelector=${s.id}` };
    edit(s.chart, "files/controller.mjs", (text) =>
      text.replace('["/apis",', '[apiVersion === "v1" ? "/api" : "/apis",'),
    );
    edit(s.chart, "files/operator.mjs", (text) =>
      text.replace(
        "await fin",
        `finalizing({ ...${JSON.stringify(onNamespaces)}, setUp() {}, cleanUp() {} });\nawait fin`,
      ),
    );
    await s.install(["--set", "replicas=0"]);
    await patch(s.resource(), undefined, "main", { metadata: { finalizers: [finalizer] } });
    await create(s.resource(), { metadata: { name: "by-hand", finalizers: [finalizer] } });
    await patch("namespaces", undefined, s.ns, { metadata: { labels: { [s.id]: "yes" }, finalizers: [finalizer] } });
    const live = await get("namespaces", undefined, s.ns);
    const body = { ...live, spec: { finalizers: ["kubernetes", `${s.group}/in-spec`] } };
    await client.request("PUT", `/api/v1/namespaces/${s.ns}/finalize`, { body });
    await ok(s.uninstall());
    await Promise.all([remove(s.resource(), undefined, "by-hand"), remove("namespaces", undefined, s.ns)]);

    const { objects } = await diagnosed(s, "operator-gone");
    t.expect(objects.map(({ name }) => name)).toEqual(["main", s.ns]);
    await ok(s.plugin(["rescue", "--remove-finalizer", `${s.group}/in-spec`, "--yes"]));
    const { stdout } = await ok(s.plugin(["rescue", "--remove-finalizer", finalizer, "--dry-run"]));
    t.expect(stdout).toContain(`will be removed from:\n  Console main\n  Namespace ${s.ns}\nWhatever`);

    const refusal = await s.plugin(["rescue", "--chart", s.chart, "--set", "replicas=0", "--yes", ...otherContext()]);
    t.expect([refusal.exitCode, refusal.stderr]).toEqual([
      2,
      t.expect.stringContaining("also finalize Console by-hand"),
    ]);
    await follow(s, refusal.stderr, /--set replicas=0 -A/, { yes: true });
    t.expect(await s.objects()).toEqual([]);
    await s.namespaceGone();
  });

  test("a list that fails is no sign that nothing is stuck", async (t) => {
    const { s } = await stuckNamespace(t, "kiali-like");
    await s.patch("consoles", "main", { spec: { protected: true } });
    const isList = ({ path }) => path.includes(`/${s.group}/`) && path.includes("/consoles?");
    let started = false;
    const lost = await faultyProxy(t, (r) => {
      started ||= r.method === "POST";
      return started && isList(r) && r.refuse(404);
    });
    const rescue = await s.plugin(["rescue", "--chart", s.chart, "--yes"], { env: lost.env });
    t.expect([rescue.exitCode, rescue.stderr]).toEqual([
      1,
      t.expect.stringContaining("no version of it can be listed"),
    ]);
    t.expect(await traces(rescue.stdout)).toEqual([]);

    const down = await faultyProxy(t, (r) => isList(r) && r.refuse(503));
    const args = ["rescue", "--remove-finalizer", `${s.group}/finalizer`, "--yes"];
    const removal = await s.plugin(args, { env: down.env });
    t.expect([removal.exitCode, removal.all]).toEqual([1, t.expect.stringContaining(`could not see ${s.resource()}`)]);
    t.expect(await s.objects()).toEqual(["consoles/main!"]);
  });

  test("--remove-finalizer leaves the API server's finalizer on a CRD, whose removal would orphan the objects", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    const notes = await createCrd(`notes-${s.group}`, "Note");
    await create(notes, { metadata: { name: "a", namespace: s.ns, finalizers: ["example.org/hold"] } });
    await remove(crds, undefined, notes);
    const [finalizer] = (await get(crds, undefined, notes)).metadata.finalizers;
    const { exitCode, stderr } = await s.plugin(["rescue", "-A", "--remove-finalizer", finalizer, "--dry-run"]);
    t.expect([exitCode, stderr]).toEqual([2, t.expect.stringContaining("Kubernetes itself serves")]);
    await patch(notes, s.ns, "a", { metadata: { finalizers: null } });
    await until("the API server has finished", async () => !(await get(crds, undefined, notes)));
  });

  test("the command that stops a DaemonSet's pods leaves the DaemonSet", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    const labels = { app: "agent" };
    const template = { metadata: { labels }, spec: { containers: [{ name: "main", image: "lab.invalid/missing:1" }] } };
    const metadata = { name: "agent", namespace: s.ns };
    await create("daemonsets.apps", { metadata, spec: { selector: { matchLabels: labels }, template } });
    const wanted = async () => (await get("daemonsets.apps", s.ns, "agent")).status.desiredNumberScheduled;
    await until("it wants a pod", wanted);
    await ok(run("sh", ["-c", stopCommand({ kind: "DaemonSet", ...metadata })], { env: { KUBECONFIG: kubeconfig } }));
    await until("it wants none", async () => (await wanted()) === 0);
    t.expect((await get("daemonsets.apps", s.ns, "agent")).metadata.deletionTimestamp).toBeUndefined();
  });

  test("--remove-finalizer refuses while the operator runs, saves first, and leaves all else alone", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    const finalizer = `${s.group}/finalizer`;
    const retired = `${s.group}/retired`;
    await s.install();
    await s.addFinalized("stuck", {
      spec: { protected: true },
      finalizers: ["example.org/first", finalizer, "example.org/last", retired],
    });
    await Promise.all([s.finalizersOn(2), s.operatorReady()]);
    await remove(s.resource(), s.ns, "stuck");
    const finalizers = async () => (await list(s.resource())).map(({ metadata }) => metadata.finalizers);
    const { stderr } = await s.plugin(["rescue", "--remove-finalizer", retired, "--yes", ...otherContext()]);
    await follow(s, stderr, "--retired");
    const before = await finalizers();
    t.expect(before).toEqual([[finalizer], ["example.org/first", finalizer, "example.org/last"]]);

    const args = ["rescue", "--remove-finalizer", finalizer];
    const refusal = await s.plugin([...args, "--yes", ...otherContext()]);
    t.expect(refusal).toMatchObject({
      exitCode: 2,
      stderr: t.expect.stringContaining(`Deployment ${s.ns}/rel-operator is running`),
    });
    t.expect((await s.plugin(["rescue", "--chart", s.chart, "--yes"])).stderr).toContain("is running and serves");

    await follow(s, refusal.stderr, "scale");
    await until(
      "it has stopped",
      async () => !(await get("deployments.apps", s.ns, "rel-operator")).status.readyReplicas,
    );
    t.expect(await s.plugin(args)).toMatchObject({ exitCode: 2, stdout: t.expect.stringContaining("will leak") });
    t.expect((await s.plugin([...args, "--yes", "--backup", "no/such/folder.yaml"])).stderr).toContain(
      "cannot write the backup",
    );
    t.expect((await s.plugin(["rescue", "--remove-finalizer", "kubernetes.io/pvc-protection", "--yes"])).exitCode).toBe(
      2,
    );
    t.expect(await finalizers()).toEqual(before);

    await ok(s.plugin([...args, "--yes", "--backup", "saved.yaml"]));
    t.expect(await finalizers()).toEqual([[finalizer], ["example.org/first", "example.org/last"]]);
    t.expect(read(s.folder, "saved.yaml")).toMatch(/example.org\/first[\s\S]*name: stuck/);
  });
});
