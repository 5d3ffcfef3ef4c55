import { expect, test } from "vitest";
import { ofRelease, ownedBy, resourceOf } from "../support/decisions.ts";
import { fakeHook } from "../support/hook.ts";

const isCustom = (resource) => ["topics", "clusters", "users", "pools"].includes(resource);
/** What most operators have. */
const onlyItsKinds = ({ resource }) => isCustom(resource);
const borrowed = (t, may, { hook, ...plan } = {}) => fakeHook(t, { may, hook: { borrowed: true, ...hook }, ...plan });
const but = (verb, resource) => (right) => !(right.verb === verb && right.resource === resource);
const withoutMetadata = (h) => h.store.amend(h.store.all("Topic")[0], { annotations: undefined });

test("with every right it drains as usual", async (t) => {
  const h = await borrowed(t, () => true);
  h.add("Topic", "by-hand");
  expect(await h.run()).toMatchObject({
    exitCode: 0,
    log: expect.stringMatching(/^finalizer-guard drained: 2 objects/),
  });
});

test.for([
  ["get", "jobs"],
  ["get", "configmaps"],
  ["get", "deployments"],
  ["list", "deployments"],
  ["list", "clusterrolebindings"],
  ["list", "users"],
])("if it may not %s %s, it deletes the release's own objects alone, and others block", async ([verb, what], t) => {
  const h = await borrowed(t, but(verb, what));
  const byHand = h.add("Topic", "by-hand");
  expect(await h.run()).toMatchObject({ exitCode: 2, brief: expect.stringContaining("Topic ns/by-hand") });
  expect(h.deleted()).toEqual([]);

  h.store.amend(byHand, { finalizers: [] });
  expect((await h.run()).exitCode).toBe(0);
  expect(h.names()).toEqual(["by-hand"]);
});

test("the release's objects go in order, and what they own is awaited", async (t) => {
  const h = await borrowed(t, onlyItsKinds, { kinds: { Topic: { before: [resourceOf("Cluster")] } } });
  h.add("Cluster", "main", ofRelease());
  h.add("Pool", "part", ownedBy("main"));
  expect((await h.run()).exitCode).toBe(0);
  expect([h.deleted(), h.names()]).toEqual([["own", "main"], []]);
});

test("an object that has only the record's name, and not Helm's annotations, blocks", async (t) => {
  const h = await borrowed(t, onlyItsKinds);
  h.add("Cluster", "main");
  expect(await h.run()).toMatchObject({
    exitCode: 2,
    log: expect.stringMatching(/main .*to tell whether Helm installed it/),
  });
  expect(h.deleted()).toEqual([]);
});

test("not knowing when the release began does not make a blocker a warning", async (t) => {
  const h = await borrowed(t, onlyItsKinds, { policy: { olderOnlyWarns: true } });
  h.add("Topic", "by-hand");
  expect((await h.run()).exitCode).toBe(2);
});

test.for([
  ["a plain apply over the release", () => {}, { meaning: "stand down" }, "applied as plain YAML"],
  ["objects that Helm did not install", withoutMetadata, {}, "Helm did not install"],
  [
    "a release that Argo CD has taken over",
    (h) => h.store.amend(h.store.all("Topic")[0], ofRelease("rel", { "argocd.argoproj.io/tracking-id": "app" })),
    {},
    "Argo CD started it",
  ],
])("it stands down for %s", async ([, prepare, mounted, why], t) => {
  const h = await borrowed(t, onlyItsKinds);
  prepare(h);
  h.add("Topic", "by-hand");
  expect(await h.run({ mounted })).toMatchObject({ exitCode: 0, log: expect.stringContaining(why) });
  expect(h.deleted()).toEqual([]);
});

test("with argocd: true the record is enough", async (t) => {
  const h = await borrowed(t, onlyItsKinds, { hook: { argocd: true } });
  withoutMetadata(h);
  expect([(await h.run()).exitCode, h.names()]).toEqual([0, []]);
});

test("a client's mounted stand-down holds only while nothing would hang", async (t) => {
  const h = await borrowed(t, ({ verb, resource }) => verb === "list" && isCustom(resource));
  const mounted = { expires: "2999-01-01" };
  expect((await h.run({ mounted })).ways[0]).toContain("kubectl delete configmap guard-stand-down -n ns");
  h.store.amend(h.store.all("Topic")[0], { finalizers: [] });
  expect(await h.run({ mounted })).toMatchObject({ exitCode: 0, log: expect.stringContaining("drained already") });
});

test("without cluster-wide lists it drains nearby, and says what it did not see", async (t) => {
  const h = await borrowed(t, ({ namespace }) => namespace === "ns", { unlisted: ["a", "b", "c", "d"] });
  h.add("Topic", "by-hand");
  h.add("Topic", "far", { namespace: "other" });
  expect(await h.run()).toMatchObject({ exitCode: 0, log: expect.stringMatching(/not look at other namespaces/) });
  expect(h.names()).toEqual(["far"]);
});

test("what it may not delete stops it before any delete, with the whole drain as a command", async (t) => {
  const h = await borrowed(t, but("delete", "clusters"), { kinds: { Topic: { before: [resourceOf("Cluster")] } } });
  h.add("Cluster", "main", ofRelease());
  h.add("Topic", "by-hand");
  const { exitCode, ways } = await h.run();
  expect([exitCode, h.deleted()]).toEqual([2, []]);
  expect(ways.slice(0, 2)).toEqual([
    expect.stringMatching(
      /: kubectl delete topics.demo.io by-hand own -n ns && kubectl delete clusters.demo.io main -n ns$/,
    ),
    expect.stringMatching(/: helm uninstall rel -n ns$/),
  ]);
});

test("what it may not delete and cannot hang is left to Helm", async (t) => {
  const h = await borrowed(t, but("delete", "clusters"));
  h.add("Cluster", "main", { ...ofRelease(), finalizers: [] });
  expect([(await h.run()).exitCode, h.names()]).toEqual([0, ["main"]]);
});

test("an account that may list nothing passes, and says why", async (t) => {
  const h = await borrowed(t, () => false);
  expect(await h.run()).toMatchObject({ exitCode: 0, log: expect.stringContaining("the operator cannot have run") });
});

test("an account that the user named fails for lack of a right", async (t) => {
  const h = await fakeHook(t, { may: onlyItsKinds });
  expect(await h.run()).toMatchObject({ exitCode: 1, log: expect.stringContaining("403 cannot get") });
  expect(h.deleted()).toEqual([]);
});
