import { beforeAll, test } from "vitest";
import { predictionAsJson } from "../../../src/cli/audit/json.ts";
import { predict } from "../../../src/commands/audit/predict.ts";
import { SharedReads } from "../../../src/commands/audit/shared-reads.ts";
import { releaseTarget } from "../../../src/commands/drain/target.ts";
import { choiceFiles } from "../../../src/guard/stored-choices.ts";
import { ofRelease } from "../../support/decisions.ts";
import { fakeApi } from "../../support/fake-api/server.ts";
import { refusal } from "../../support/fake-api/store.ts";
import { releasedChart } from "../../support/released.ts";
import { example, helm, ok, plugin, snapshot, write } from "../../support/tools.ts";

const charts = {};
beforeAll(async () => {
  const [plain, guarded, handWritten] = [1, 2, 3].map(() => example("kiali-like"));
  await ok(plugin(["inject", guarded, "--scope", "release"]));
  write(handWritten, {
    "templates/bye.yaml": `apiVersion: batch/v1
kind: Job
metadata: {name: bye, annotations: {helm.sh/hook: pre-delete}}
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: elsewhere
      containers: [{name: c, image: "registry.k8s.io/kubectl:v1.34.0", args: [delete, consoles, --all]}]
`,
  });
  Object.assign(charts, { plain, guarded, handWritten, old: releasedChart("guarded").chart });
});

const own = { creationTimestamp: "2026-01-02T00:00:00Z" };

/** The prediction for a chart that is installed in a fake API server. `others` are more objects like its last custom one. */
async function predicted(t, which, { set = [], others = [], ready = 1, ...server } = {}) {
  const chart = charts[which];
  const flags = set.flatMap((value) => ["--set", value]);
  const { stdout: text } = await ok(helm(4, ["template", "rel", chart, "-n", "ns", ...flags]));
  const all = snapshot(chart);
  const crds = Object.keys(all).flatMap((file) => (file.startsWith("crds/") ? `\n---\n${all[file]}` : []));
  const stored = { name: "rel", namespace: "ns", targetNamespace: "ns", status: "deployed", text, crds: crds.join("") };
  const files = choiceFiles.map((file) => all[file] ?? "");
  const target = releaseTarget({ ...stored, files, firstDeployed: Date.parse(own.creationTimestamp) });

  const api = await fakeApi(server);
  t.onTestFinished(api.close);
  const add = (manifest, metadata) => {
    const custom = manifest.apiVersion.includes("example.com");
    const finalizers = custom ? [`${manifest.apiVersion.split("/")[0]}/cleanup`] : undefined;
    const namespace = /^(Cluster|CustomResource|Namespace)/.test(manifest.kind) ? undefined : "ns";
    const all = { ...manifest.metadata, ...own, namespace, finalizers, ...metadata };
    api.store.add({ ...manifest, metadata: all, status: { readyReplicas: ready } });
  };
  add({ apiVersion: "v1", kind: "Namespace" }, { name: "ns" });
  add({ apiVersion: "v1", kind: "ServiceAccount" }, { name: "elsewhere" });
  const installed = target.manifests.filter(({ metadata }) => !metadata.annotations?.["helm.sh/hook"]);
  for (const manifest of installed) add(manifest, manifest.inCrdsFolder ? {} : ofRelease());
  const custom = installed.findLast(({ apiVersion }) => apiVersion.includes("example.com"));
  for (const metadata of others) add(custom, { creationTimestamp: "2026-02-01T00:00:00Z", ...metadata });
  const prediction = await predict(SharedReads.of(api.client, false), target);
  return predictionAsJson({ ...prediction, release: target.release });
}

const uninstall = "helm finalizer-guard uninstall rel -n ns";
const older = { name: "older", creationTimestamp: "2025-01-01T00:00:00Z" };

test.for([
  ["drains", {}, "drains", "clean"],
  ["is off", { set: ["finalizerGuard.enabled=false"] }, "off", "hangs", ""],
  ["is a dry run", { set: ["finalizerGuard.dryRun=true"] }, "dry-run", "refused", " --no-dry-run"],
  ["has no ready operator", { ready: 0 }, "refuses", "refused", ""],
  ["has a withdrawn image", { set: ["finalizerGuard.image.repository=bitnami/node"] }, "cannot-run", "hangs", ""],
  ["meets an object beside it", { others: [{ name: "near" }] }, "refuses", "refused", " --scope namespace"],
  ["has that in its scope", { others: [{ name: "near" }], set: ["finalizerGuard.scope=namespace"] }, "drains", "clean"],
  ["meets one elsewhere", { others: [{ name: "far", namespace: "far" }] }, "refuses", "refused", " --scope cluster"],
  [
    "may strand it",
    { others: [{ name: "near" }], set: ["finalizerGuard.onStrand=warn"] },
    "drains",
    "hangs",
    " --scope namespace",
  ],
  ["passes an older one by", { others: [older] }, "drains", "hangs", " --scope namespace --include-older"],
])("a guard that %s", async ([, options, guard, result, flags], t) => {
  const { remedy, ...json } = await predicted(t, "guarded", options);
  t.expect(json).toMatchObject({ guard, result, unseen: [] });
  t.expect(remedy?.command).toBe(flags === undefined ? undefined : uninstall + flags);
});

test("a guard of the first format goes by its stored choices", async (t) => {
  const set = ["finalizerGuard.namespaceGuard=false"];
  const old = await predicted(t, "old", { set });
  t.expect(old).toMatchObject({ guard: "drains", result: "clean", warnings: [{ type: "hook" }] });
  t.expect(await predicted(t, "old", { set: [...set, "finalizerGuard.dryRun=true"] })).toMatchObject({
    guard: "dry-run",
  });
});

test("the remedy says what it deletes beyond the release, and what no flag gets past", async (t) => {
  const argo = { "argocd.argoproj.io/tracking-id": "shop:kiali-like.example.com/Console:ns/theirs" };
  const others = [{ name: "near" }, { name: "theirs", annotations: argo }];
  const { remedy } = await predicted(t, "plain", { others, ready: 0 });
  t.expect(remedy.alsoDeletes).toMatchObject([{ name: "near" }]);
  t.expect(remedy.first).toEqual([/operator/, /Argo CD application shop/].map((one) => t.expect.stringMatching(one)));
});

test("a chart's own drain is neither trusted nor blamed", async (t) => {
  const { result, unseen, remedy } = await predicted(t, "handWritten");
  t.expect([result, unseen, remedy.command]).toEqual(["unknown", [t.expect.stringMatching(/Job bye/)], uninstall]);
});

test.for(["consoles", "persistentvolumeclaims"])("a failed list of %s is never clean", async (plural, t) => {
  const fault = ({ path }) => {
    if (path.endsWith(`/${plural}`)) throw refusal(403, "forbidden");
  };
  const { result, unseen } = await predicted(t, "guarded", { fault });
  t.expect([result, unseen]).toEqual(["unknown", [t.expect.stringContaining(plural)]]);
});

test("shared reads ask once, go back to the namespace after a 403, and send no write", async (t) => {
  const api = await fakeApi({ may: ({ resource, namespace }) => resource !== "secrets" || Boolean(namespace) });
  t.onTestFinished(api.close);
  for (const kind of ["ConfigMap", "Secret"])
    for (const namespace of ["a", "b"])
      api.store.add({ apiVersion: "v1", kind, metadata: { name: namespace, namespace } });
  const reads = SharedReads.of(api.client, true);
  const names = (path) => reads.list(`/api/v1/namespaces/${path}`, ({ metadata }) => metadata.name, { once: true });
  const paths = ["a/configmaps", "b/configmaps", "c/configmaps", "a/secrets", "a/secrets"];
  t.expect(await Promise.all(paths.map(names))).toEqual([["a"], ["b"], [], ["a"], ["a"]]);
  await t.expect(reads.request("DELETE", "/api/v1/namespaces/a/secrets/a")).rejects.toThrow("must not send");
  t.expect(api.requests).toHaveLength(3);
});
