import { expect, test } from "vitest";
import { describeStuckHook, stuckHooks, verdictLines } from "../../src/diagnose/stored-hooks.ts";
import { guardLabels } from "../../src/guard/names.ts";
import { printCommandsWith } from "../../src/printed-commands.ts";
import { fakeCluster } from "../support/fake-api/doctor.ts";

const spec = { containers: [{ name: "c", image: "old:1" }] };
const job = { apiVersion: "batch/v1", kind: "Job", metadata: { name: "bye" }, spec: { template: { spec } } };
const guard = { ...job, metadata: { name: "bye", labels: guardLabels } };
const live = (hook, status) => ({ ...hook, metadata: { ...hook.metadata, namespace: "ns", uid: "last" }, status });

const event = (minute, uid, type, reason, more) => ({
  apiVersion: "v1",
  kind: "Event",
  metadata: { name: `${reason}-${minute}`, namespace: "ns" },
  involvedObject: { kind: "Job", name: "bye", uid },
  lastTimestamp: `2026-01-01T00:0${minute}:00Z`,
  ...{ type, reason, ...more },
});

async function described(t, hook, objects, options) {
  const api = await fakeCluster(t, options);
  for (const object of objects) api.store.add(object);
  return (await stuckHooks(api.client, { name: "rel", namespace: "ns" }, [hook])).flatMap(describeStuckHook);
}

test.for([
  ["was never made", []],
  ["has succeeded", [live(job, { conditions: [{ type: "Complete", status: "True" }] })]],
  [
    "failed once, and then succeeded",
    [event(1, "first", "Warning", "BackoffLimitExceeded"), event(2, "last", "Normal", "Completed")],
  ],
])("a hook that %s is not stuck", async ([, objects], t) => {
  expect(await described(t, job, objects)).toEqual([]);
});

test("a Pod that is a hook shows why it cannot be scheduled", async (t) => {
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "bye" }, spec };
  const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }];
  expect(await described(t, pod, [live(pod, { phase: "Pending", conditions })])).toEqual([
    "the chart's hook Pod ns/bye (image old:1) has not finished",
    "  pod bye: Unschedulable",
  ]);
});

test("the guard's verdict outlives its Job, and an earlier run's Events are left out", async (t) => {
  const said = { reportingComponent: "finalizer-guard", message: "refused\nTopic a" };
  const events = [event(1, "first", "Warning", "FailedCreate"), event(2, "last", "Warning", "UninstallStopped", said)];
  expect(await described(t, guard, events)).toEqual([
    "the guard's hook Job ns/bye (image old:1) has been deleted, and its Events show no success",
    "  refused",
    "  Topic a",
  ]);
});

test("what may not be read is said, and not taken for absent", async (t) => {
  expect(await described(t, job, [live(job)], { may: () => false })).toEqual([
    "the chart's hook Job ns/bye (image old:1) could not be seen",
    expect.stringMatching(/could not read its status: .*cannot get jobs/),
    expect.stringMatching(/could not read its events: .*cannot list events/),
  ]);
});

test("the commands in a verdict get the run's context", (t) => {
  printCommandsWith({ helm: ["--kube-context", "x"], kubectl: ["--context", "x"] });
  t.onTestFinished(() => printCommandsWith({ helm: [], kubectl: [] }));
  const verdict =
    "stuck: helm waits\n- delete: kubectl delete a && kubectl delete b\n- wait: helm uninstall r (it waits)";
  expect(verdictLines(verdict)).toEqual([
    "stuck: helm waits",
    "- delete: kubectl delete a --context x && kubectl delete b --context x",
    "- wait: helm uninstall r --kube-context x (it waits)",
  ]);
  expect(verdictLines(verdict, false)).toEqual(["stuck: helm waits"]);
});
