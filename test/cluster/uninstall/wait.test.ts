import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { get, kubeconfig, patch } from "../../support/cluster.ts";
import { scenario } from "../../support/scenario.ts";
import { helmBinary, helms, ok, read, write } from "../../support/tools.ts";

const stillExists = (name) =>
  `resource ${name} still exists. status: Terminating, message: Resource scheduled for deletion`;
const farewell =
  "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: farewell, annotations: {helm.sh/hook: post-delete}}\n";

const letGo = (s) => patch("configmaps", s.ns, "slow", { metadata: { finalizers: null } });

/** A release with one object that outlasts Helm's delete. */
async function slowRelease(t, major, files = {}) {
  const s = await scenario(t, "kiali-like", { major, guard: false });
  const slow = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: slow, finalizers: [example.org/slow]}\n";
  write(s.chart, { "templates/slow.yaml": slow, ...files });
  await s.install([...s.shape.bare, "--set", "replicas=0"]);
  t.onTestFinished(() => letGo(s).catch(() => {}));
  return s;
}

/** Helm 4.2 leaves its wait early only now and then. This one always does, and then fails with `errors`. */
function withHastyHelm(s, ...errors) {
  write(s.folder, {
    said: `Error: uninstallation completed with ${errors.length} error(s): ${errors.join("; ")}\n`,
    helm: `#!/bin/sh
for word; do shift; if [ "$word" = --wait ]; then waits=1; else set -- "$@" "$word"; fi; done
"$REAL_HELM" "$@" || exit
if [ "$waits" ]; then echo waited >waited; cat said >&2; exit 1; fi
`,
  });
  chmodSync(join(s.folder, "helm"), 0o755);
  const env = { KUBECONFIG: kubeconfig, HELM_BIN: join(s.folder, "helm"), REAL_HELM: helmBinary(4) };
  return s.direct(["uninstall", "rel", "--wait", "--timeout", "5s"], { env });
}

const stuckOnSlow = (t) => ({
  exitCode: 3,
  stdout: t.expect.stringMatching(/ConfigMap \S*slow .*finalizer example.org\/slow.* is still there/),
});

describe.concurrent("uninstall --wait", () => {
  test.for(helms)("names the finalizer of what is left at the deadline, Helm %i", async (major, t) => {
    const s = await slowRelease(t, major);
    t.expect(await s.plugin(["uninstall", "rel", "--wait", "--timeout", "5s"])).toMatchObject(stuckOnSlow(t));
    await letGo(s);
    await ok(s.plugin(["uninstall", "rel", "--wait"]));
    t.expect(await s.status()).toBeUndefined();
  });

  test("goes on waiting when Helm gives up before its timeout", async (t) => {
    const s = await slowRelease(t, 4, { "templates/farewell.yaml": farewell });
    const early = [`ConfigMap/${s.ns}/slow`, `Deployment/${s.ns}/rel-operator`].map(stillExists).join("\n");
    t.expect(await withHastyHelm(s, early)).toMatchObject(stuckOnSlow(t));
    t.expect(read(s.folder, "waited")).toBe("waited\n");
    t.expect(await get("configmaps", s.ns, "farewell")).toBeDefined();
  });

  test("still fails when a post-delete hook has failed as well", async (t) => {
    const s = await slowRelease(t, 4, { "templates/farewell.yaml": farewell });
    t.expect(await withHastyHelm(s, stillExists(`ConfigMap/${s.ns}/slow`), "job farewell failed")).toMatchObject({
      exitCode: 1,
      stderr: t.expect.stringContaining("job farewell failed"),
    });
  });
});
