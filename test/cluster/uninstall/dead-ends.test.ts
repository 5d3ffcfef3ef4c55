import { describe, test } from "vitest";
import { crds, create, createCrd, get, kubectl, list, patch, remove, until } from "../../support/cluster.ts";
import { otherContext, printedCommand, runAsPrinted } from "../../support/printed.ts";
import { scenario } from "../../support/scenario.ts";
import { chartOf } from "../../support/stack.ts";
import { edit, helms, ok, write } from "../../support/tools.ts";

const webhooks = "validatingwebhookconfigurations.admissionregistration.k8s.io";

describe.concurrent("a release that plain Helm cannot remove", () => {
  test.for(helms)("has kinds that are gone, or served in another version, under Helm %i", async (major, t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    const [gone, moved] = [await createCrd(s.group, "Vat"), await createCrd(s.group, "Tap")];
    const object = (kind, annotations) => ({ apiVersion: `${s.group}/v1`, kind, metadata: { name: "a", annotations } });
    const plain = (name, annotations) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, annotations } });
    const hook = { "helm.sh/hook": "pre-delete" };
    const parts = [
      object("Vat"),
      object("Tap"),
      plain("own"),
      plain("farewell", hook),
      { ...object("Vat"), metadata: { name: "hook", annotations: hook } },
    ];
    await ok(s.helm(["install", "rel", chartOf(parts)]));
    const manifest = (await ok(s.helm(["get", "manifest", "rel"]))).stdout;
    const [version] = (await get(crds, undefined, moved)).spec.versions;
    const serve = (served) =>
      patch(crds, undefined, moved, {
        spec: {
          versions: [
            { ...version, served: false },
            { ...version, name: "v2", served, storage: false },
          ],
        },
      });
    const versionsAre = (wanted) =>
      until("discovery has followed", async () => {
        const { stdout } = await kubectl(["api-resources", `--api-group=${s.group}`, "--no-headers"]);
        return (stdout.match(/\/v\d/g) ?? []).join() === wanted;
      });
    await Promise.all([remove(crds, undefined, gone), serve(false)]);
    await versionsAre("");
    const hidden = await s.plugin(["uninstall", "rel"]);
    t.expect([hidden.exitCode, hidden.stderr]).toEqual([
      2,
      t.expect.stringContaining(`CRD ${moved} exists but is not served`),
    ]);

    await serve(true);
    await versionsAre("/v2");
    t.expect((await s.uninstall(["--no-hooks"])).stderr).toContain("failed to delete release");
    await ok(s.plugin(["uninstall", "rel", "--keep-history"]));
    const names = (await list("configmaps", s.ns)).map(({ metadata }) => metadata.name);
    t.expect([names, await s.status()]).toEqual([["farewell", "kube-root-ca.crt"], "uninstalled"]);
    t.expect((await ok(kubectl(["get", moved, "-n", s.ns, "-o", "name"]))).stdout).toBe("");
    t.expect((await ok(s.helm(["get", "manifest", "rel"]))).stdout).toBe(manifest);
  });

  // Helm 4 deletes webhook configurations first.
  test("has a fail-closed webhook on its own objects, under Helm 3", async (t) => {
    const s = await scenario(t, "sdk-like", { major: 3, guard: false });
    edit(s.chart, "templates/webhook.yaml", (text) =>
      text.replace(
        /rules:[\s\S]*resources: \[caches\]/,
        `namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace }}}}
    rules: [{apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [DELETE], resources: [roles]}]`,
      ),
    );
    const [plain, foreign] = [await s.namespace("plain"), await s.namespace("foreign")];
    for (const namespace of [s.ns, plain, foreign])
      await s.install(["--set", "webhook=true,caches=null,replicas=0", "-n", namespace]);
    t.expect((await s.uninstall(["-n", plain])).stderr).toContain("failed to delete release");

    const { stderr } = await ok(s.plugin(["uninstall", "rel"]));
    t.expect(stderr).toContain(`validatingwebhookconfigurations/${s.ns}-rel-operator now has failurePolicy: Ignore`);
    t.expect([
      await list("roles.rbac.authorization.k8s.io", s.ns),
      await get(webhooks, undefined, `${s.ns}-rel-operator`),
    ]).toEqual([[], undefined]);

    // One that is someone else's is not touched.
    const annotations = { "meta.helm.sh/release-name": "policies", "meta.helm.sh/release-namespace": foreign };
    const theirs = (await get(webhooks, undefined, `${foreign}-rel-operator`)).webhooks;
    await create(webhooks, {
      metadata: { name: `${foreign}-theirs`, annotations },
      webhooks: theirs.map((one) => ({ ...one, name: `theirs.${s.group}` })),
    });
    const failed = await s.plugin(["uninstall", "rel", "-n", foreign, ...otherContext()]);
    t.expect([failed.exitCode, failed.stderr]).toEqual([
      1,
      t.expect.stringMatching(/Role \S+ cannot be deleted: .*webhook "theirs/),
    ]);
    await ok(runAsPrinted(printedCommand(failed.stderr, /patch \S+-theirs/)));
    await ok(runAsPrinted(printedCommand(failed.stderr, "uninstall rel"), { major: 3 }));
    t.expect(await list("roles.rbac.authorization.k8s.io", foreign)).toEqual([]);
  });

  test("has a hook that cannot run, which is named, and its webhook stays closed", async (t) => {
    const s = await scenario(t, "sdk-like", { guard: false });
    edit(s.chart, "templates/webhook.yaml", (text) =>
      text
        .replace(`apiGroups: [${s.group}]`, "apiGroups: [rbac.authorization.k8s.io]")
        .replace(
          "resources: [caches]",
          "resources: [roles]\n    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace }}}}",
        ),
    );
    const securityContext = {
      runAsNonRoot: true,
      runAsUser: 1000,
      seccompProfile: { type: "RuntimeDefault" },
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
    };
    const container = {
      name: "bye",
      image: "docker.io/bitnami/kubectl:1.30.2",
      imagePullPolicy: "Never",
      securityContext,
    };
    write(s.chart, {
      "templates/bye.yaml": JSON.stringify({
        apiVersion: "batch/v1",
        kind: "Job",
        metadata: { name: "bye", annotations: { "helm.sh/hook": "pre-delete" } },
        spec: { template: { spec: { restartPolicy: "Never", containers: [container] } } },
      }),
    });
    await s.install(["--set", "webhook=true,caches=null,replicas=0"]);
    t.expect((await ok(s.plugin(["uninstall", "rel", "--dry-run"]))).stderr).toMatch(
      /bye.*bitnami[\s\S]*--no-hooks --dry-run/,
    );
    const failed = await s.plugin(["uninstall", "rel", "--timeout", "6s", ...otherContext()]);
    t.expect([failed.exitCode, failed.stderr]).toEqual([
      1,
      t.expect.stringMatching(/hook Job \S+bye \(image \S+bitnami.*has not finished\n {2}\w/),
    ]);
    t.expect((await get(webhooks, undefined, `${s.ns}-rel-operator`)).webhooks[0].failurePolicy).toBe("Fail");
    await ok(runAsPrinted(printedCommand(failed.stderr, "--no-hooks").replace("--timeout 6s", "")));
    t.expect(await s.status()).toBeUndefined();
  });
});
