import { describe, test } from "vitest";
import { applyCrds, kubectl, list, remove, until } from "../../support/cluster.ts";
import { said, scenario, typeWayOn } from "../../support/scenario.ts";
import { helms, ok, scratch, write } from "../../support/tools.ts";

/** Applies rendered YAML, waits for the guard's Job, and returns its log after removing it. */
async function applyPlain(s, yaml) {
  await ok(kubectl(["apply", "--validate=false", "-n", s.ns, "-f", "-"], { input: yaml }));
  const job = await until("the Job ends", async () =>
    (await list("jobs.batch", s.ns)).find(({ status }) => status.succeeded || status.failed),
  );
  const { stdout } = await ok(kubectl(["logs", "-n", s.ns, "-l", `controller-uid=${job.metadata.uid}`]));
  await remove("jobs.batch", s.ns, job.metadata.name);
  return { succeeded: job.status.succeeded === 1, log: stdout };
}

const withoutStandDown = (yaml) =>
  yaml
    .split(/^---$/m)
    .filter((document) => !document.includes("helm.sh/hook: pre-rollback"))
    .join("---");

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("an upgrade, a rollback and a plain apply delete nothing; without the stand-down the apply would", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    await s.install();
    await s.addFinalized("by-hand");
    await s.finalizersOn(2);
    const uids = async () =>
      (await list(s.resource())).map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]);
    const before = await uids();

    await ok(s.helm(["upgrade", "rel", s.chart, "--set", "finalizerGuard.purge=true"]));
    await ok(s.helm(["rollback", "rel", "1"]));
    await s.noHookObjects();
    const { stdout: yaml } = await ok(s.helm(["template", "rel", s.chart]));
    for (const _ of [1, 2])
      t.expect(await applyPlain(s, yaml)).toEqual({
        succeeded: true,
        log: t.expect.stringContaining("applied as plain YAML"),
      });
    t.expect(await uids()).toEqual(before);
    const [account] = await list("serviceaccounts", s.ns, { labelSelector: "app.kubernetes.io/name=finalizer-guard" });
    const asHook = ["-n", s.ns, `--as=system:serviceaccount:${s.ns}:${account.metadata.name}`];
    t.expect((await kubectl(["auth", "can-i", "--list", ...asHook])).stdout).toMatch(/^(?![\s\S]*delete)[\s\S]*create/);

    await ok(kubectl(["delete", "configmap", "-n", s.ns, "-l", "app.kubernetes.io/component=stand-down"]));
    await applyPlain(s, withoutStandDown(yaml));
    t.expect(await s.objects()).toEqual([]);
  });

  test("a chart that only ever was applied as plain YAML deletes nothing, and under Argo CD only when asked", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    await applyCrds(s.chart);
    const template = async (...args) => (await ok(s.helm(["template", "rel", s.chart, ...args]))).stdout;
    const yaml = await template();
    t.expect((await applyPlain(s, yaml)).log).toContain("stands down");
    await s.finalizersOn();
    t.expect((await applyPlain(s, yaml)).log).toContain("stands down");

    // As Argo CD does it: no pre-rollback hook, and its tracking id on the Job.
    await ok(kubectl(["delete", "configmap", "-n", s.ns, "-l", "app.kubernetes.io/component=stand-down"]));
    const tracked = (text) =>
      withoutStandDown(text).replace(
        /(kind: Job\nmetadata:\n {2}name: "(.*)"[\s\S]*?annotations:\n)/,
        `$1    argocd.argoproj.io/tracking-id: app:batch/Job:${s.ns}/$2\n`,
      );
    t.expect((await applyPlain(s, tracked(yaml))).log).toContain("Argo CD started it");
    t.expect((await applyPlain(s, withoutStandDown(yaml))).log).toContain("Helm did not install the operator");
    t.expect(await s.objects()).toEqual(["consoles/main"]);
    await applyPlain(s, tracked(await template("--set", "finalizerGuard.argocd=true")));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });

  test("a failed atomic install over older objects deletes none of them and rolls back", async (t) => {
    const s = await scenario(t, "grafana-like", { major });
    await applyCrds(s.chart);
    await s.addFinalized("older", { finalizers: [`${s.group}/cleanup`] });
    await s.nextSecond();

    const atomic = major === 3 ? "--atomic" : "--rollback-on-failure";
    const failed = await s.helm([
      "install",
      "rel",
      s.chart,
      atomic,
      "--timeout",
      "30s",
      "--set",
      "image=lab.invalid/missing:1",
    ]);
    t.expect(said(failed)).toMatch(/has been uninstalled due to/);
    t.expect(said(failed)).toContain(`warning: Dashboard ${s.ns}/older`);
    t.expect(await s.status()).toBeUndefined();
    t.expect(await s.objects()).toEqual(["dashboards/older"]);
  });

  test("dryRun says what would go, deletes nothing and stops the uninstall", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    await s.install(["--set", "finalizerGuard.dryRun=true"]);
    await s.finalizersOn();
    const result = await s.uninstall();
    t.expect([result.exitCode, said(result)]).toEqual([
      1,
      t.expect.stringContaining(`would delete Console ${s.ns}/main`),
    ]);
    await typeWayOn(s, said(result));
    t.expect([await s.objects(), await s.status()]).toEqual([["consoles/main"], "deployed"]);
  });
});

test.concurrent("a hook that kustomize renames fails nothing, deletes nothing, and gives up its rights", async (t) => {
  const s = await scenario(t, "kiali-like");
  await applyCrds(s.chart);
  const { stdout } = await ok(s.helm(["template", "rel", s.chart, "--api-versions", "v1/ConfigMap"]));
  const folder = write(scratch(), {
    "rendered.yaml": stdout,
    "kustomization.yaml": `namePrefix: prod-\nnamespace: ${s.ns}\nresources: [rendered.yaml]\n`,
  });
  const ended = await applyPlain(s, (await ok(kubectl(["kustomize", folder]))).stdout);
  t.expect(ended).toEqual({ succeeded: true, log: t.expect.stringContaining("renamed or moved") });
  t.expect(await s.objects()).toEqual(["consoles/prod-main"]);
  const [account] = await list("serviceaccounts", s.ns, { labelSelector: "app.kubernetes.io/name=finalizer-guard" });
  const asHook = ["-n", s.ns, `--as=system:serviceaccount:${s.ns}:${account.metadata.name}`];
  t.expect((await kubectl(["auth", "can-i", "--list", ...asHook])).stdout).toMatch(/^(?![\s\S]*delete)[\s\S]*create/);
});
