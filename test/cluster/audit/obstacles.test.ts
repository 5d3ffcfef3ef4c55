import { describe, test, vi } from "vitest";
import { choiceFiles } from "../../../src/guard/stored-choices.ts";
import { listLastRecords, readLastRecord } from "../../../src/helm/last-records.ts";
import { readRelease } from "../../../src/helm/releases.ts";
import { client, crds, create, createCrd, get, kubeconfig, patch, remove, until } from "../../support/cluster.ts";
import { faultyProxy } from "../../support/faulty-proxy.ts";
import { labelAsFlux, rewriteRecord } from "../../support/flux.ts";
import { asYaml } from "../../support/manifests.ts";
import { printedCommand, runAsPrinted } from "../../support/printed.ts";
import { scenario } from "../../support/scenario.ts";
import { helmBinary, helmHome, helms, ok, scratch, write } from "../../support/tools.ts";

const audit = async (s, args = [], options = undefined) => {
  const { stdout, exitCode } = await s.plugin(["audit", ...args, "-o", "json"], options);
  const { releases } = JSON.parse(stdout);
  const results = Object.fromEntries(releases.map(({ name, result }) => [name, result]));
  return { exitCode, results, ...Object.fromEntries(releases.map((release) => [release.name, release])) };
};

const type = ({ major }, command) => ok(runAsPrinted(command, { major }));

const install = (s, name, ...objects) => {
  const chart = write(scratch(), {
    "Chart.yaml": "apiVersion: v2\nname: plain\nversion: 1.0.0\n",
    "templates/all.yaml": asYaml(...objects),
  });
  return ok(s.helm(["install", name, chart]));
};

const configMap = (name, metadata) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, ...metadata } });
const preDelete = (more) => ({ annotations: { "helm.sh/hook": "pre-delete", ...more } });
const restricted = {
  runAsNonRoot: true,
  runAsUser: 1000,
  allowPrivilegeEscalation: false,
  seccompProfile: { type: "RuntimeDefault" },
  capabilities: { drop: ["ALL"] },
};
const job = (name, container, pod) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name, ...preDelete({ "helm.sh/hook-weight": "5" }) },
  spec: {
    template: {
      spec: {
        restartPolicy: "Never",
        containers: [{ name: "c", image: "example.com/bye:1", securityContext: restricted, ...container }],
        ...pod,
      },
    },
  },
});

describe.concurrent("audit", () => {
  test("judges stored hooks, rehearses them, and sends nothing that writes", async (t) => {
    const s = await scenario(t, "kiali-like", { major: 3 });
    const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "root", ...preDelete() } };
    const once = preDelete({ "helm.sh/hook-delete-policy": "hook-succeeded" });
    await Promise.all([
      s.install([...s.shape.bare, "--set", "replicas=0"]),
      install(s, "withdrawn", job("withdrawn", { image: "docker.io/bitnami/kubectl:1.30.2" })),
      install(s, "root", account, job("root", { securityContext: {} }, { serviceAccountName: "root" })),
      install(s, "lonely", job("lonely", {}, { serviceAccountName: "nobody" })),
      install(s, "ranked", job("ranked", {}, { priorityClassName: s.id })),
      install(s, "taken", configMap("taken", once)),
      install(s, "replaced", configMap("replaced", preDelete())),
      ...["taken", "replaced"].map((name) => create("configmaps", configMap(name, { namespace: s.ns }))),
    ]);
    const sent = [];
    const proxy = await faultyProxy(t, ({ method, path }) => {
      if (method !== "GET" && !path.endsWith("subjectaccessreviews")) sent.push(`${method} ${path}`);
    });
    const plain = await audit(s, [], { env: proxy.env });
    const results = { withdrawn: "hangs", root: "hangs", lonely: "hangs", taken: "fails", replaced: "clean" };
    t.expect([plain.exitCode, plain.results, sent]).toEqual([2, { ...results, rel: "clean", ranked: "clean" }, []]);

    const rehearsed = await audit(s, ["--rehearse"], { env: proxy.env });
    t.expect(rehearsed.results).toEqual({ ...results, rel: "clean", ranked: "hangs" });
    t.expect(rehearsed.root.findings[0].reason).toMatch(/refuses the pod of .*root: .*violates PodSecurity/);
    t.expect(rehearsed.ranked.findings[0].reason).toMatch(/no PriorityClass/);
    t.expect(sent).toContain(`POST /api/v1/namespaces/${s.ns}/pods?dryRun=All`);
    t.expect(sent.filter((line) => !/^POST \S+\?dryRun=All$/.test(line))).toEqual([]);
    t.expect(await s.hookObjects()).toEqual([]);

    const names = ["taken", "replaced", "ranked"];
    const ended = await Promise.all(
      names.map((name) => s.uninstall(name === "ranked" ? ["--timeout", "3s"] : [], name)),
    );
    t.expect(ended.map(({ exitCode }) => exitCode)).toEqual([1, 0, 1]);
    const { taken } = await audit(s, ["taken"]);
    t.expect(taken.status).toBe("uninstalling");
    await type(s, taken.remedy.command);
    t.expect(await s.status("taken")).toBeUndefined();
  });

  test.for(helms)("knows what Helm %i cannot delete", async (major, t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    const resource = await createCrd(s.group, "Vat");
    const labels = { reviewed: s.id };
    const service = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "hooks" },
      spec: { ports: [{ port: 443 }] },
    };
    const webhook = {
      name: s.group,
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      timeoutSeconds: 1,
      objectSelector: { matchLabels: labels },
      clientConfig: { service: { name: "hooks", namespace: s.ns } },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["DELETE"], resources: ["configmaps"] }],
    };
    const configuration = {
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingWebhookConfiguration",
      metadata: { name: s.id },
      webhooks: [webhook],
    };
    await Promise.all([
      install(s, "vat", { apiVersion: `${s.group}/v1`, kind: "Vat", metadata: { name: "a" } }),
      install(s, "policy", service, configuration, configMap("policy", { labels })),
      install(s, "reviewed", configMap("reviewed", { labels })),
      install(s, "spared", configMap("spared")),
    ]);
    await remove(crds, undefined, resource);
    await until("the kind is not served", async () => !(await client.find(`/apis/${s.group}/v1`)));
    const { results, ...audited } = await audit(s);
    t.expect(results).toEqual({
      vat: "fails",
      policy: major === 3 ? "fails" : "clean",
      reviewed: "fails",
      spared: "clean",
    });
    // That with the webhook goes last.
    for (const name of ["vat", "reviewed", "spared", "policy"]) {
      const { exitCode, all } = await s.uninstall([], name);
      t.expect(exitCode, `${name}: ${all}`).toBe(results[name] === "clean" ? 0 : 1);
    }

    await install(s, "second", service, configuration, configMap("second", { labels }));
    await type(s, audited.vat.remedy.command);
    if (major === 3) await type(s, (await audit(s, ["second"])).second.remedy.command);
    else await ok(s.uninstall([], "second"));
    t.expect([await s.status("vat"), await get("configmaps", s.ns, "second")]).toEqual([undefined, undefined]);

    // A webhook that no release holds is no part of the command.
    await install(s, "again", configMap("again", { labels }));
    await create("validatingwebhookconfigurations.admissionregistration.k8s.io", {
      ...configuration,
      metadata: { name: `${s.id}-loose` },
    });
    const { remedy } = (await audit(s, ["again"])).again;
    await type(s, printedCommand(remedy.first, "kubectl patch"));
    await type(s, remedy.command);
    t.expect(await get("configmaps", s.ns, "again")).toBeUndefined();
  });

  test("finds Flux's record from either namespace, and goes on past a damaged one", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    const storage = await s.namespace("flux");
    await install(s, "rel", configMap("unplaced"));
    await labelAsFlux(s.ns);
    await rewriteRecord(s.ns, storage);
    const labels = { owner: "helm", name: "broken", version: "1", status: "deployed" };
    const damaged = { metadata: { name: "sh.helm.release.v1.broken.v1", namespace: s.ns, labels } };
    await create("secrets", { ...damaged, data: { release: btoa("no record") } });

    const [all, named, beside, alone] = await Promise.all(
      [[], ["rel", "misspelt"], [`${storage}/rel`], ["broken"]].map((args) => audit(s, args)),
    );
    t.expect([all.exitCode, all.results]).toEqual([2, { rel: "fails", broken: "unknown" }]);
    t.expect([named.results, beside.results]).toEqual([{ rel: "fails", misspelt: "unknown" }, { rel: "fails" }]);
    t.expect([alone.exitCode, alone.broken.unseen]).toEqual([1, [t.expect.stringMatching(/is damaged/)]]);
    t.expect(all.rel).toMatchObject({ namespace: s.ns, storedIn: storage, findings: [{ type: "record-elsewhere" }] });
    const [drain, rest] = all.rel.remedy.command.split(" && ");
    t.expect(rest).toMatch(/^kubectl delete helmreleases\S+ app -n flux /);
    await type(s, drain);
    await s.helm(["uninstall", "rel", "-n", storage]);
    t.expect(await get("configmaps", s.ns, "unplaced")).toBeDefined();
  });

  test("names the narrowest command, which works as printed", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: ["--scope", "release"] });
    await s.install();
    await s.addFinalized("by-hand");
    await install(s, "app", { apiVersion: `${s.group}/v1`, kind: "Console", metadata: { name: "theirs" }, spec: {} });
    await Promise.all([s.finalizersOn(3), s.operatorReady()]);
    const { stdout, exitCode } = await s.plugin(["audit"]);
    t.expect([exitCode, stdout]).toEqual([2, t.expect.stringMatching(/ rel +deployed +refuses +refused\n/)]);
    const [, command] = /remove the release with: (.*)/.exec(stdout);
    t.expect(command).toMatch(
      `helm finalizer-guard uninstall rel -n ${s.ns} --scope namespace --with-dependents --kubeconfig`,
    );
    await type(s, command);
    t.expect([await s.objects(), await s.outside(), await s.status(), await s.status("app")]).toEqual([
      [],
      [],
      undefined,
      undefined,
    ]);
  });

  test("a terminating namespace admits no hook", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    const namespace = await s.namespace("closing");
    await install(s, "rel", configMap("bye", { namespace, ...preDelete() }));
    await create("configmaps", configMap("held", { namespace, finalizers: ["example.com/held"] }));
    await remove("namespaces", undefined, namespace);
    const [{ rel }, { exitCode }] = [await audit(s), await s.uninstall()];
    await patch("configmaps", namespace, "held", { metadata: { finalizers: null } });
    t.expect([rel.result, rel.findings[0].reason, exitCode]).toEqual([
      "fails",
      t.expect.stringMatching(/terminating/),
      1,
    ]);
    await type(s, rel.remedy.command);
  });
});

test.for([
  [3, "secret"],
  [4, "configmap"],
])("a record that Helm %i keeps in a %s reads as Helm reads it", async ([major, driver], t) => {
  const s = await scenario(t, "kiali-like", { major });
  const env = { ...helmHome(), KUBECONFIG: kubeconfig, HELM_DRIVER: driver, HELM_BIN: helmBinary(major) };
  const values = "console=,replicas=0,finalizerGuard.scope=release,finalizerGuard.purge=null,extra.a=1";
  await ok(s.helm(["install", "rel", s.chart, "--set", "console=,replicas=0"], { env }));
  await ok(s.helm(["upgrade", "rel", s.chart, "--set", values], { env }));
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  t.onTestFinished(() => vi.unstubAllEnvs());
  const [record, ...more] = await listLastRecords(client, s.ns);
  const [ours, theirs] = await Promise.all([
    readLastRecord(client, record, choiceFiles),
    readRelease({ name: "rel", namespace: s.ns }, choiceFiles),
  ]);
  const trimmed = (stored) => ({ ...stored, files: stored.files.map((text) => text.trim()), readAt: 0 });
  t.expect([trimmed(ours), more, ours.revision]).toEqual([trimmed(theirs), [], 2]);
});
