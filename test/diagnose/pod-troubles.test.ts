import { expect, test } from "vitest";
import { podTroubles, showsCrash } from "../../src/diagnose/pod-troubles.ts";
import { fakeApi } from "../support/fake-api/server.ts";

test.for([
  [{ waiting: { reason: "CrashLoopBackOff" } }, true],
  [{ terminated: { reason: "Error" } }, true],
  [{ terminated: { reason: "OOMKilled" } }, true],
  [{ running: {} }, false],
  [{ waiting: { reason: "ErrImagePull", message: "rpc error: Error response from the registry" } }, false],
])("a restarted container in the state %j has crashed: %s", async ([state, crashed], { onTestFinished }) => {
  const { store, client, close } = await fakeApi();
  onTestFinished(close);
  const podLabels = { app: "op" };
  store.add({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "op", namespace: "ns", labels: podLabels },
    status: { containerStatuses: [{ name: "main", restartCount: 1, state }] },
  });
  const troubles = await podTroubles(client, { namespace: "ns", podLabels, ready: true });
  expect(troubles.map(showsCrash)).toEqual([crashed]);
});
