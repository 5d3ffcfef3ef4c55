import { vi } from "vitest";
import { toWords } from "../../../src/cli/doctor/text.ts";
import { examine } from "../../../src/commands/doctor/doctor.ts";
import { identity, rule, workload } from "../manifests.ts";
import { fakeApi } from "./server.ts";

export const longAgo = "2020-01-01T00:00:00Z";

/** A fake API server for doctor and rescue, for one test. A test that calls `findings` mocks Helm. */
export async function fakeCluster({ onTestFinished }, options) {
  const api = await fakeApi(options);
  // This stops the fake's controllers, so that a terminating namespace stays as it is.
  vi.useFakeTimers({ toFake: ["setImmediate"] });
  onTestFinished(() => {
    api.close();
    vi.useRealTimers();
  });
  const { store } = api;
  return {
    ...api,
    addNamespace: (name, metadata, finalizers = ["kubernetes"]) =>
      store.add({
        apiVersion: "v1",
        kind: "Namespace",
        metadata: { name, ...metadata },
        spec: { finalizers },
        status: {},
      }),
    /** It has the finalizer `GROUP/cleanup`. */
    addObject: (group, kind, metadata, rest) =>
      store.add({
        apiVersion: `${group}/v1`,
        kind,
        metadata: { finalizers: [`${group}/cleanup`], ...metadata },
        ...rest,
      }),
    /** In namespace `ns`, with rights on the whole group. */
    addOperator(name, group, { replicas = 1, ready = replicas } = {}) {
      for (const manifest of identity(name, [rule(group, "*")])) store.add(manifest);
      const { spec, ...rest } = workload(name);
      const selector = { matchLabels: { app: name } };
      const metadata = { name, namespace: "ns" };
      store.add({ ...rest, metadata, spec: { ...spec, replicas, selector }, status: { readyReplicas: ready } });
    },
    findings: async (namespace) => (await examine(api.client, namespace)).diagnoses.map(toWords),
  };
}
