import { expect, test, vi } from "vitest";
import { examine } from "../../../src/commands/doctor/doctor.ts";
import { fakeCluster, longAgo } from "../../support/fake-api/doctor.ts";

vi.mock("../../../src/helm/releases.ts", () => ({ listReleases: async () => [] }));

const [kinds, each] = [150, 20];
const times = (amount) => [...Array(amount).keys()];
const failing = { conditions: [{ type: "Ready", status: "False", reason: "CleanupFailed" }] };

/** Each kind has a group, an operator and two webhooks of its own. The last object of each fails, and has a warning. */
async function crowded(t, namespaceOf, deletionTimestamp) {
  const api = await fakeCluster(t);
  const service = { namespace: "ns", name: "hooks" };
  const slice = { name: "hooks", namespace: "ns", labels: { "kubernetes.io/service-name": "hooks" } };
  api.store.add({ apiVersion: "discovery.k8s.io/v1", kind: "EndpointSlice", metadata: slice, endpoints: [{}] });
  api.addNamespace("ns");
  for (const kind of times(kinds)) {
    const group = `project${kind}.io`;
    api.addCrd(`things.${group}`, `Thing${kind}`, {
      conversion: { strategy: "Webhook", webhook: { clientConfig: { service } } },
    });
    api.addOperator(`op${kind}`, group);
    api.store.add({
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingWebhookConfiguration",
      metadata: { name: group },
      webhooks: times(2).map((index) => ({ name: `${index}.${group}`, clientConfig: { service } })),
    });
    for (const index of times(each)) {
      const [namespace, fails] = [namespaceOf(kind, index), index === each - 1];
      if (kind === 0 || namespace !== namespaceOf(0, index)) api.addNamespace(namespace, { deletionTimestamp });
      const metadata = { name: `o${index}`, namespace, deletionTimestamp };
      const { uid } = api.addObject(group, `Thing${kind}`, metadata, fails && { status: failing }).metadata;
      const warning = { type: "Warning", reason: `Of${kind}`, involvedObject: { uid } };
      if (fails) api.store.add({ apiVersion: "v1", kind: "Event", metadata: { name: group, namespace }, ...warning });
    }
  }
  return api;
}

test.for([
  ["stuck in one namespace", () => "one", longAgo],
  ["stuck in 160 namespaces", (kind, index) => `n${kind % 8}-${index}`, longAgo],
  ["alive", (_, index) => `n${index}`, undefined],
])("doctor -A judges 3,000 objects of 150 kinds, %s, in 1,000 requests", async ([, namespaceOf, deleted], t) => {
  const api = await crowded(t, namespaceOf, deleted);
  const { diagnoses, readFailures } = await examine(api.client, undefined);
  expect(readFailures).toEqual([]);
  expect(api.requests.length).toBeLessThanOrEqual(1000);

  const of = (type) => diagnoses.filter(({ cause }) => cause.type === type);
  expect(diagnoses.flatMap(({ objects }) => objects)).toHaveLength(deleted ? kinds * each : 0);
  expect(
    of("finalizer-failing")
      .map(({ objects, evidence }) => [objects.length, evidence.at(-1).event.reason])
      .sort(),
  ).toEqual(
    deleted
      ? times(kinds)
          .map((kind) => [1, `Of${kind}`])
          .sort()
      : [],
  );
});
