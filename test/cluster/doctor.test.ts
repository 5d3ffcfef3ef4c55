import { load } from "js-yaml";
import { describe, test } from "vitest";
import { crds, create, get, kubectl, list, patch, remove, until } from "../support/cluster.ts";
import { asYaml } from "../support/manifests.ts";
import { scenario } from "../support/scenario.ts";
import { deadWebhook, diagnosed, doctor, follow, stuckNamespace } from "../support/stuck.ts";
import { ok, read, scratch, write } from "../support/tools.ts";

async function running(t, which, values = [], options = {}) {
  const s = await scenario(t, which, { guard: false, ...options });
  await s.install(values);
  await Promise.all([options.templated || s.finalizersOn(), s.operatorReady()]);
  return s;
}

const finalized = (s) => until("the finalizer has run", async () => (await s.objects()).length === 0);

describe.concurrent("doctor", () => {
  test("exits 0 where all is well, changes nothing, and says what it may not see", async (t) => {
    const s = await running(t, "grafana-like");
    const versions = async () =>
      (await Promise.all([s.resource(), "configmaps", "secrets"].map((resource) => list(resource, s.ns))))
        .flat()
        .map(({ metadata }) => metadata.resourceVersion);
    const before = await versions();
    await ok(kubectl(["create", "clusterrole", s.id, "--verb=get,list", "--resource=*.*"]));
    await ok(kubectl(["create", "clusterrolebinding", s.id, `--clusterrole=${s.id}`, `--user=${s.id}-reader`]));
    // As someone who may write nothing at all.
    t.expect(await doctor(s, "--kube-as-user", `${s.id}-reader`)).toMatchObject({
      exitCode: 0,
      findings: [],
      unseen: [],
    });
    t.expect(await versions()).toEqual(before);

    await ok(kubectl(["create", "rolebinding", "view", "-n", s.ns, "--clusterrole=view", `--user=${s.id}`]));
    const { stdout, exitCode } = await s.plugin(["doctor", "--kube-as-user", s.id]);
    t.expect([exitCode, stdout]).toEqual([
      1,
      t.expect.stringMatching(
        /could not see, for lack of permission: .*\n[\s\S]*Nothing is stuck in what could be seen/,
      ),
    ]);
  });

  test("operator gone", async (t) => {
    const { s } = await stuckNamespace(t, "grafana-like");
    const { objects, repair } = await diagnosed(s, "operator-gone");
    t.expect(objects.map(({ name }) => name)).toEqual(["errors", "latency"]);
    t.expect(repair[0]).toContain(`rescue --chart CHART -n ${s.ns}`);
    t.expect((await doctor(s, "-A")).findings.find(({ summary }) => summary.includes(s.group)).cause).toBe(
      "operator-gone",
    );
    await follow(s, repair, "--remove-finalizer", { yes: true });
    t.expect(await s.objects()).toEqual([]);
  });

  test("operator crash-looping, which is a warning until something is deleted", async (t) => {
    const s = await running(t, "kiali-like");
    await patch("configmaps", s.ns, "rel-operator", { data: { "operator.mjs": "process.exit(1)" } });
    await patch("deployments.apps", s.ns, "rel-operator", {
      spec: {
        strategy: { type: "Recreate", rollingUpdate: null },
        template: { metadata: { labels: { broken: "yes" } } },
      },
    });
    await until("it crashes", async () =>
      (await list("pods", s.ns, { labelSelector: "broken" })).some(
        ({ status }) => status.containerStatuses?.[0].restartCount,
      ),
    );
    await diagnosed(s, "unserved-finalizer");
    await remove(s.resource(), s.ns, "main");
    // For a moment after each restart the container runs.
    await t.expect
      .poll(async () => (await diagnosed(s, "operator-not-ready")).evidence[0], { timeout: 120_000 })
      .toMatch(/CrashLoopBackOff|Error/);
    const { repair } = await diagnosed(s, "operator-not-ready");
    t.expect((await follow(s, repair, "describe")).stdout).toContain("broken=yes");
  });

  test("a finalizer that fails with a status condition, and an operator that is stopped", async (t) => {
    const s = await running(t, "kiali-like");
    await s.patch("consoles", "main", { spec: { protected: true } });
    await remove(s.resource(), s.ns, "main");
    const { evidence, repair } = await diagnosed(s, "finalizer-failing");
    t.expect(evidence).toEqual(["condition Ready=False CleanupFailed: spec.protected is set"]);
    t.expect((await follow(s, repair, "describe")).stdout).toContain("spec.protected is set");
    await follow(s, repair, "logs");

    await s.stopOperator();
    await s.patch("consoles", "main", { spec: { protected: false } });
    await follow(s, (await diagnosed(s, "operator-not-ready")).repair, "scale");
    await finalized(s);
  });

  test("a dead validating webhook", async (t) => {
    const s = await running(t, "kiali-like");
    await deadWebhook(s, "consoles", "main");
    await remove(s.resource(), s.ns, "main");
    const finding = await diagnosed(s, "dead-webhook");
    t.expect(finding).toMatchObject({ level: "stuck", objects: [{ name: "main" }] });
    await follow(s, finding.repair, `kubectl delete validatingwebhookconfigurations/${s.id}`);
    await finalized(s);
  });

  test("a terminating CRD", async (t) => {
    const s = await running(t, "kiali-like", ["--set", "console="], { templated: true });
    await s.addFinalized("by-hand");
    await s.finalizersOn();
    await ok(s.uninstall());
    await diagnosed(s, "operator-gone", "crd-terminating");
    const advice = (await doctor(s)).findings.flatMap(({ repair }) => repair);
    t.expect((await follow(s, advice, "kubectl get")).stdout).toContain("by-hand");
    await follow(s, advice, "rescue --chart", { yes: true });
    await until("the CRD is gone", async () => !(await get(crds, undefined, s.resource())));
    t.expect(await s.outside()).toEqual([]);
  });

  test("a release left uninstalling, and a leftover stand-down", async (t) => {
    const s = await running(t, "kiali-like", ["--set", "finalizerGuard.dryRun=true"], { guard: [], major: 3 });
    await s.uninstall();
    const labels = { "app.kubernetes.io/name": "finalizer-guard", "app.kubernetes.io/component": "stand-down" };
    await create("configmaps", {
      metadata: { name: "rel-finalizer-guard-00000000-stand-down", namespace: s.ns, labels },
    });
    const { evidence } = await diagnosed(s, "release-uninstalling", "leftover-stand-down");
    t.expect(evidence.join("\n")).toMatch(/^the guard's hook Job .* has failed$[\s\S]*^finalizer-guard .*dry/m);
    const advice = (await doctor(s)).findings.flatMap(({ repair }) => repair);
    await Promise.all([follow(s, advice, `helm rollback rel 1 -n ${s.ns}`), follow(s, advice, "delete configmaps")]);
    t.expect((await doctor(s)).findings).toEqual([]);

    await s.uninstall();
    await follow(s, (await diagnosed(s, "release-uninstalling")).repair, "finalizer-guard uninstall");
    t.expect([await s.status(), await s.outside()]).toEqual([undefined, []]);
  });

  test("a chart's own hook that cannot run, or failed and was deleted", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false, major: 3 });
    const securityContext = {
      ...{ runAsNonRoot: true, runAsUser: 1000, allowPrivilegeEscalation: false },
      ...{ capabilities: { drop: ["ALL"] }, seccompProfile: { type: "RuntimeDefault" } },
    };
    const { image } = load(read(s.chart, "values.yaml"));
    const hooks = {
      withdrawn: [{ image: "lab.invalid/withdrawn:1", imagePullPolicy: "Never", securityContext }, "2s"],
      denied: [{ image }, "2s"],
      failed: [{ image, command: ["node", "-e", "process.exit(7)"], securityContext }, "2m"],
    };
    const leaveUninstalling = async ([name, [container, timeout]]) => {
      const policy = name === "failed" ? "hook-failed" : "hook-succeeded";
      const annotations = { "helm.sh/hook": "pre-delete", "helm.sh/hook-delete-policy": policy };
      const template = { spec: { restartPolicy: "Never", containers: [{ name: "main", ...container }] } };
      const job = {
        apiVersion: "batch/v1",
        kind: "Job",
        metadata: { name, annotations },
        spec: { backoffLimit: 0, template },
      };
      const chart = write(scratch(), {
        "Chart.yaml": "{apiVersion: v2, name: hooked, version: 1.0.0}",
        "templates/hook.yaml": asYaml(job),
      });
      await ok(s.helm(["install", name, chart]));
      await s.uninstall(["--timeout", timeout], name);
    };
    await Promise.all(Object.entries(hooks).map(leaveUninstalling));

    const evidence = async () =>
      Object.fromEntries((await doctor(s)).findings.map((one) => [one.objects[0].name, one.evidence.join("\n")]));
    await t.expect.poll(evidence, { timeout: 90_000 }).toEqual({
      withdrawn: t.expect.stringMatching(/withdrawn \(image lab.invalid\/withdrawn:1\).*\n.*ErrImageNeverPull/),
      denied: t.expect.stringMatching(/it has no pod\n.*FailedCreate.*PodSecurity/),
      failed: t.expect.stringMatching(/has been deleted.*\n.*BackoffLimitExceeded/),
    });
    const { findings } = await doctor(s);
    await Promise.all(findings.map(({ repair }) => follow(s, repair, "--no-hooks")));
    t.expect((await doctor(s)).findings).toEqual([]);
  });
});
