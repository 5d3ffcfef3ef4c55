import { describe, test } from "vitest";
import { crds, create, createCrd, get, kubectl, patch, until } from "../../support/cluster.ts";
import { asYaml } from "../../support/manifests.ts";
import { said, scenario } from "../../support/scenario.ts";
import { edit, ok, write } from "../../support/tools.ts";

const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => [{ apiVersion, kind, name, uid }];
const uninstalls = { hook: (s) => s.uninstall(), client: (s) => s.plugin(["uninstall", "rel"]) };

/** Plays whoever serves a finalizer: once the object is being deleted, sees that the operator is still there, and frees it. */
async function finalize(t, s, resource, name) {
  await until(`${name} is being deleted`, async () => (await get(resource, s.ns, name)).metadata.deletionTimestamp);
  await s.nextSecond();
  t.expect(await get("deployments.apps", s.ns, "rel-operator")).toBeDefined();
  await patch(resource, s.ns, name, { metadata: { finalizers: null } });
}

describe.concurrent.each([
  ["hook", 3],
  ["client", 4],
])("by the %s", (how, major) => {
  test("a kept dependent stops the uninstall, and any finalizer on another is awaited", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    await s.install();
    await s.finalizersOn();
    const metadata = { namespace: s.ns, ownerReferences: ownedBy(await get(s.resource(), s.ns, "main")) };
    await create("configmaps", {
      metadata: { ...metadata, name: "kept", annotations: { "helm.sh/resource-policy": "keep" } },
    });
    await create("configmaps", { metadata: { ...metadata, name: "held", finalizers: ["cloud.example.org/slow"] } });

    const log = said(await uninstalls[how](s));
    t.expect(log).toContain(`ConfigMap ${s.ns}/kept would be destroyed`);
    t.expect(await s.objects()).toEqual(["consoles/main"]);
    await ok(kubectl(/remove its owner references: kubectl (.*)/.exec(log)[1].replaceAll("'", "").split(" ")));
    await Promise.all([ok(uninstalls[how](s)), finalize(t, s, "configmaps", "held")]);
    t.expect([await get("configmaps", s.ns, "held"), Boolean(await get("configmaps", s.ns, "kept"))]).toEqual([
      undefined,
      true,
    ]);
  });

  test("the release's own built-in objects go before the operator whose finalizer they bear", async (t) => {
    const prepare = ({ chart, group }) => {
      const rule =
        '  - {apiGroups: [""], resources: [configmaps, configmaps/finalizers, secrets], verbs: [list, update]}';
      edit(chart, "templates/rbac.yaml", (text) => text.replace("rules:\n", `rules:\n${rule}\n`));
      const held = (kind) => ({ apiVersion: "v1", kind, metadata: { name: "held", finalizers: [`${group}/held`] } });
      write(chart, { "templates/held.yaml": asYaml(held("ConfigMap"), held("Secret")) });
    };
    const s = await scenario(t, "kiali-like", { major, prepare });
    await s.install(s.shape.bare);
    const seen = how === "hook" ? ["configmaps"] : ["configmaps", "secrets"];
    const [result] = await Promise.all([
      ok(uninstalls[how](s)),
      ...seen.map((resource) => finalize(t, s, resource, "held")),
    ]);
    if (how === "client") return;
    // The hook reads no Secret unless the chart's author says so, and then that one hangs as it does without a guard.
    t.expect(said(result)).toMatch(/drained: 1 object deleted; could not look at secrets/);
    t.expect((await get("secrets", s.ns, "held")).metadata.deletionTimestamp).toBeDefined();
    await patch("secrets", s.ns, "held", { metadata: { finalizers: null } });

    write(s.chart, { ".finalizer-guard.yaml": "carriers: [{resource: secrets}]\n" });
    await ok(s.plugin(["inject", s.chart]));
    await s.install(s.shape.bare);
    await Promise.all([
      ok(s.uninstall()),
      ...["configmaps", "secrets"].map((resource) => finalize(t, s, resource, "held")),
    ]);
  });

  test("an owned CRD is not taken from under its objects", async (t) => {
    const prepare = ({ chart }) => edit(chart, "crds/consoles.yaml", (text) => text.replace("Namespaced", "Cluster"));
    const s = await scenario(t, "kiali-like", { major, prepare });
    await s.install();
    await s.finalizersOn();
    const buckets = await createCrd(`cloud-${s.group}`, "Bucket");
    await patch(crds, undefined, buckets, {
      metadata: { ownerReferences: ownedBy(await get(s.resource(), undefined, "main")) },
    });
    await create(buckets, { metadata: { name: "photos", namespace: s.ns } });
    t.expect(said(await uninstalls[how](s))).toContain(
      how === "hook"
        ? "its objects, which are deleted with it, cannot be listed"
        : `Bucket ${s.ns}/photos would be destroyed`,
    );
    t.expect(await s.objects()).toEqual(["consoles/main"]);
  });
});

/** The garbage collector learns of a new kind within 30 seconds. In that moment it may miss a dependent that it should orphan. */
async function releaseWithPart(t) {
  const s = await scenario(t, "kiali-like", { guard: false });
  await s.install();
  await s.finalizersOn();
  const ownerReferences = ownedBy(await get(s.resource(), s.ns, "main"));
  await s.addFinalized("probe", { ownerReferences: [{ ...ownerReferences[0], name: "none", uid: "none" }] });
  await until("the garbage collector knows the kind", async () => !(await get(s.resource(), s.ns, "probe")));
  await s.addFinalized("part", { ownerReferences });
  await s.finalizersOn(2);
  return { s, ownerReferences };
}

describe.concurrent("--cascade=orphan", () => {
  test("keeps what the release's objects own", async (t) => {
    const { s, ownerReferences } = await releaseWithPart(t);
    await create("configmaps", { metadata: { name: "data", namespace: s.ns, ownerReferences } });
    await ok(s.plugin(["uninstall", "rel", "--cascade=orphan"]));
    t.expect([await s.objects(), (await get("configmaps", s.ns, "data")).metadata.ownerReferences]).toEqual([
      ["consoles/part"],
      undefined,
    ]);
  });

  test("keeps in a second run what the first one orphaned", async (t) => {
    const { s } = await releaseWithPart(t);
    await s.addFinalized("slow", { spec: { protected: true } });
    await s.finalizersOn(3);
    const args = ["uninstall", "rel", "--cascade=orphan"];
    const running = s.direct(args);
    await until("the owner is gone", async () => !(await get(s.resource(), s.ns, "main")));
    running.kill("SIGKILL");
    await running;
    await s.patch("consoles", "slow", { spec: { protected: false } });

    const { releases } = JSON.parse((await s.plugin(["uninstall", "rel", "--dry-run", "-o", "json"])).stdout);
    t.expect(releases[0].objects).toContainEqual(t.expect.objectContaining({ name: "part", verdict: "delete" }));
    await ok(s.plugin(args));
    t.expect(await s.objects()).toEqual(["consoles/part"]);
  });
});
