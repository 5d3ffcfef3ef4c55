import { expect, test } from "vitest";
import { onlyRecordOf, recordOf, releaseTarget } from "../../../src/commands/drain/target.ts";
import { planUninstall } from "../../../src/commands/uninstall/plan.ts";
import { previewDrain } from "../../../src/drain/drain.ts";
import { keyOf, recordOf as listing, ofRelease, planOf } from "../../support/decisions.ts";
import { fakeReleaseFor } from "../../support/fake-api/release.ts";
import { asYaml } from "../../support/manifests.ts";

const labelsOf = (name) => ({
  labels: { "helm.toolkit.fluxcd.io/name": name, "helm.toolkit.fluxcd.io/namespace": "flux" },
});
const hook = (event = "post-install") => ({ annotations: { "helm.sh/hook": event } });
const configMap = (name, metadata) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "ns", ...metadata },
});

/** A release whose namespace goes, with `labels` wherever Flux or a controller puts them. */
async function judged(t, labels, operator, source, theirs = labels) {
  const api = await fakeReleaseFor(t);
  api.operator.metadata = { ...api.operator.metadata, ...operator, ...labels };
  api.store.add({ apiVersion: "v1", kind: "Namespace", metadata: { name: "ns", ...ofRelease(), ...labels } });
  api.add("Topic", "own", { ...ofRelease(), ...labels });
  api.add("Topic", "hooked", { ...hook(), ...labels });
  api.add("Topic", "copy", theirs);
  api.store.add(configMap("guard", { ...hook("pre-delete"), ...labels }));
  api.store.add(configMap("copied", theirs));
  const record = listing({
    source,
    deleted: [keyOf("Topic", "own"), keyOf("Namespace", "ns")],
    hook: [keyOf("Topic", "hooked"), keyOf("ConfigMap", "guard")],
  });
  const { assessment } = await previewDrain(api.client, planOf({ record }), { deadline: Date.now() + 9000 });
  return {
    reasons: Object.fromEntries(assessment.judgements.map(({ item, reason }) => [item.name, reason.type])),
    harmed: assessment.harms.map(({ item }) => item.name).sort(),
  };
}

test.for([
  ["the client", ofRelease(), "helm"],
  ["the hook", ofRelease(), "templates"],
  ["the hook, with an operator that a hook made", hook(), "templates"],
])("the labels of the release's own HelmRelease change no verdict of %s", async ([, operator, source], t) => {
  const plain = { reasons: { own: "own", hooked: "own", copy: "in-scope" }, harmed: [] };
  expect(await judged(t, {}, operator, source)).toEqual(plain);
  expect(await judged(t, labelsOf("app"), operator, source)).toEqual(plain);
});

test.for([
  ["another HelmRelease", ofRelease(), labelsOf("other")],
  ["a HelmRelease that has taken the operator over", ofRelease("other"), labelsOf("app")],
])("the labels of %s spare an object", async ([, operator, theirs], t) => {
  expect(await judged(t, labelsOf("app"), operator, "helm", theirs)).toMatchObject({
    reasons: { copy: "other-deployer" },
    harmed: expect.arrayContaining(["copied", "copy"]),
  });
});

const stored = (...objects) =>
  releaseTarget({
    name: "rel",
    namespace: "flux",
    targetNamespace: "ns",
    text: asYaml(...objects),
    crds: "",
    files: [],
  });

test("a record names its HelmRelease only if all of its objects do", () => {
  const labelled = configMap("a", labelsOf("app"));
  expect(recordOf(stored(labelled, configMap("b", hook()))).via).toEqual({ name: "app", namespace: "flux" });
  expect(recordOf(stored(labelled, configMap("b"))).via).toBeUndefined();
});

test("a delete hook that Helm would create beside the record stops an uninstall, unless hooks are off", async (t) => {
  const { cluster } = await fakeReleaseFor(t);
  const target = stored(configMap("a"), configMap("b", { ...hook("post-delete"), namespace: undefined }));
  const plan = (flags) => planUninstall(cluster, target, { policy: {}, ...flags }, () => {});
  await expect(plan({})).rejects.toMatchObject({ remedy: expect.stringContaining("drain rel -n flux") });
  expect((await plan({ hooks: false })).steps[0].type).toBe("helm-uninstall");
});

test("a record elsewhere is the release's only if it alone was installed in that namespace", () => {
  const record = (namespace, targetNamespace, status = "deployed") => ({
    name: "rel",
    namespace,
    targetNamespace,
    status,
  });
  const among = (...records) => onlyRecordOf({ name: "rel", namespace: "ns" }, records)?.namespace;
  expect(among(record("a", "other"))).toBeUndefined();
  expect(among(record("a", "other"), record("b", "ns", "uninstalled"), record("c", "ns"))).toBe("c");
  expect(among(record("b", "ns", "uninstalled"))).toBe("b");
  expect(() => among(record("a", "ns"), record("b", "ns"))).toThrow("in the namespaces a and b");
});
