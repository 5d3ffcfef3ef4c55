import { expect, test, vi } from "vitest";
import { listReleases } from "../../src/helm/releases.ts";
import { asInstalled, clusterExtension } from "../support/extensions.ts";
import { fakeCluster, longAgo } from "../support/fake-api/doctor.ts";
import { crd } from "../support/manifests.ts";

vi.mock("../../src/helm/releases.ts");

test.for([true, false])("doctor names the extension only if the CRD came with one: %s", async (byOlm, t) => {
  listReleases.mockResolvedValue([]);
  const { store, addNamespace, addObject, findings } = await fakeCluster(t);
  addNamespace("team");
  const definition = crd("topics.demo.io", "Topic");
  store.add(byOlm ? asInstalled(definition, clusterExtension("ext", "olm-op")) : definition);
  addObject("demo.io", "Topic", { name: "stuck", namespace: "team", deletionTimestamp: longAgo });
  const [{ cause, summary, repair }] = await findings("team");
  expect([cause, summary.includes("ClusterExtension ext"), repair[0].includes("needs no OLM")]).toEqual([
    "operator-gone",
    byOlm,
    byOlm,
  ]);
  expect(repair[1]).toContain("rescue --remove-finalizer demo.io/cleanup");
});
