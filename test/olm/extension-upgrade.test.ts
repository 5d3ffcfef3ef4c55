import { expect, test, vi } from "vitest";
import { refusalOf } from "../../src/cli/upgrade/text.ts";
import { clearWay } from "../../src/commands/upgrade/clear-way.ts";
import { ofRelease } from "../support/decisions.ts";
import { clusterExtension } from "../support/extensions.ts";
import { installExtension, releaseOf } from "../support/fake-api/extension.ts";
import { fakeReleaseFor } from "../support/fake-api/release.ts";

vi.mock("../../src/helm/releases.ts");

const keep = { "helm.sh/resource-policy": "keep" };
const reporter = { started() {}, planned() {}, progress() {}, async confirm() {} };

async function upgrading(t, given) {
  const api = await fakeReleaseFor(t);
  const { manifest } = installExtension(api, given);
  api.add("Topic", "held", { namespace: "team" });
  api.add("Topic", "plain", { namespace: "team", finalizers: [] });
  const { stored } = releaseOf([manifest]);
  return {
    ...api,
    to: (rendered, drain) => clearWay(api.cluster, { base: stored, last: stored, rendered, drain }, reporter),
  };
}

const destroyed = ["held crd-goes", "plain crd-goes"];

test.for([
  ["keeps the extension", {}, [clusterExtension("ext", "olm-op")], []],
  ["gives it a namespace, which Helm ignores", {}, [clusterExtension("ext", "olm-op", { namespace: "x" })], []],
  ["drops it", {}, [], destroyed],
  ["drops one with an object set", { setKind: "ClusterObjectSet" }, [], destroyed],
  ["renames it", {}, [clusterExtension("new", "olm-op")], destroyed],
  ["drops one that is marked to keep", { live: ofRelease("rel", keep) }, [], []],
  ["drops one whose CRD stays", { crdAnnotations: keep }, [], ["held unserved"]],
  ["narrows it", {}, [clusterExtension("ext", "olm-op", { watchNamespace: "ns" })], ["held unserved"]],
  ["narrows it to where the objects are", {}, [clusterExtension("ext", "olm-op", { watchNamespace: "team" })], []],
])("an upgrade that %s", async ([, given, rendered, expected], t) => {
  const { obstacles } = await (await upgrading(t, given)).to(rendered);
  expect(obstacles.map(({ item, cause }) => `${item.name} ${cause.type}`)).toEqual(expected);
});

test("the refusal offers to keep the extension, since a mark on its CRD would not stop the garbage collector", async (t) => {
  const { remedy } = refusalOf(await (await upgrading(t)).to([]), false);
  expect(remedy).toContain("kubectl annotate clusterextension ext helm.sh/resource-policy=keep");
  expect(remedy).not.toContain("annotate crd");
});

test("--drain clears the way, within the scope", async (t) => {
  const { to, deleted } = await upgrading(t);
  const drainIn = async (scope) => [
    (await to([], { policy: { scope }, backup: false })).obstacles.length,
    deleted().sort(),
  ];
  expect(await drainIn("release")).toEqual([2, []]);
  expect(await drainIn("namespace")).toEqual([0, ["held", "plain"]]);
});
