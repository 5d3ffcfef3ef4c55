import { join } from "node:path";
import { expect, test } from "vitest";
import { applyDrain } from "../../../src/commands/drain/apply.ts";
import { releaseTarget } from "../../../src/commands/drain/target.ts";
import { closedToHooks } from "../../../src/commands/uninstall/helm-uninstall.ts";
import { planUninstall } from "../../../src/commands/uninstall/plan.ts";
import { stepsAfterDrain } from "../../../src/commands/uninstall/steps.ts";
import { Backup } from "../../../src/kube/backup.ts";
import { ofRelease, operator, planOf } from "../../support/decisions.ts";
import { fakeReleaseFor } from "../../support/fake-api/release.ts";
import { refusal } from "../../support/fake-api/store.ts";
import { asYaml, identity, rule, workload } from "../../support/manifests.ts";
import { read, scratch } from "../../support/tools.ts";

const text = asYaml(
  workload("op", { container: { image: "demo-operator:1" } }),
  identity("op", [rule("demo.io", "topics topics/status")]),
  { apiVersion: "demo.io/v1", kind: "Topic", metadata: { name: "own" } },
);
const release = (status) =>
  releaseTarget({
    name: "rel",
    namespace: "ns",
    targetNamespace: "ns",
    status,
    firstDeployed: 0,
    text,
    crds: "",
    files: [],
  });
const before = { operators: [operator], peers: [], items: [] };
const untilLeftovers = ["helm-uninstall", "await-removal", "clear-leftovers"];

test.for([
  ["a release", { before }, {}, [...untilLeftovers, "remove-record"]],
  ["--keep-history", { before }, { keepHistory: true }, untilLeftovers],
  ["--delete-namespace", { before }, { namespace: { name: "ns" } }, [...untilLeftovers, "delete-namespace"]],
  ["a run after Helm's step", {}, {}, ["await-removal", "clear-leftovers", "remove-record"]],
  [
    "a Subscription",
    { before, installations: [{ planned: {}, versions: [] }], target: { release: { namespace: "ns" }, manifests: [] } },
    {},
    ["remove-subscriptions", "await-removal", "clear-leftovers"],
  ],
])("the steps for %s", ([, facts, options, types]) => {
  const given = { target: release("deployed"), plan: planOf(), installations: [], bundle: [], ...facts };
  expect(stepsAfterDrain(given, options).map(({ type }) => type)).toEqual(types);
});

test.for([
  ["the release's namespace in an older plan", undefined, "ns", undefined],
  ["a namespace that is gone", "gone", "gone", "deleted"],
  ["a namespace that is going", "going", "going", "terminating"],
])("the stand-down and the hooks, with the guard in %s", async ([, planned, namespace, state], t) => {
  const api = await fakeReleaseFor(t);
  const going = { name: "going", deletionTimestamp: "2026-01-01", finalizers: ["demo.io/hold"] };
  for (const metadata of [{ name: "ns" }, going])
    api.store.add({ apiVersion: "v1", kind: "Namespace", metadata, spec: {} });
  const guards = [{ plan: { hook: { standDown: "down", namespace: planned } } }];
  const facts = { target: { ...release("deployed"), guards }, plan: planOf(), installations: [], bundle: [], before };
  const [step] = stepsAfterDrain(facts, {});
  expect(step.standDowns).toEqual([{ name: "down", namespace }]);
  expect(await closedToHooks(api.client, step)).toEqual(state && { type: "hooks-skipped", namespace, state });
});

async function planned(t, prepare, options, fault) {
  const api = await fakeReleaseFor(t, fault);
  api.add("Topic", "own", ofRelease());
  prepare(api);
  return { api, plan: await planUninstall(api.cluster, release("deployed"), { policy: {}, ...options }, () => {}) };
}

test("a plan only reads, and holds the verdicts and the steps", async (t) => {
  const { api, plan } = await planned(t, ({ add }) => add("Topic", "by-hand"), {
    cascade: "orphan",
    namespace: { name: "ns" },
  });
  expect(api.requests.filter(({ method, path }) => method !== "GET" && !path.endsWith("accessreviews"))).toEqual([]);
  expect(plan).toMatchObject({
    drain: {
      missingRights: [],
      preview: {
        status: "planned",
        assessment: { going: [{ reason: { type: "in-scope" } }, { reason: { type: "own" } }] },
      },
    },
    steps: [
      { flags: { cascade: "orphan" } },
      { operators: [] },
      { prune: false },
      { namespace: { name: "ns" }, ask: false },
    ],
  });
});

test("a blocked plan has no steps", async (t) => {
  const { plan } = await planned(t, ({ add }) => add("Topic", "theirs", { namespace: "other" }));
  expect(plan).toMatchObject({ drain: { preview: { status: "blocked" } }, steps: [] });
});

test("what appears after the plan is asked about and saved before its delete", async (t) => {
  const { api, plan } = await planned(t, () => {});
  api.add("Topic", "late");
  const folder = scratch();
  const asked = [];
  const reporter = { progress() {}, confirm: async (question) => asked.push({ ...question, after: api.deleted() }) };
  const { status } = await applyDrain(api.cluster, plan.drain, { reporter, backup: new Backup(join(folder, "saved")) });
  expect([status, api.deleted(), asked]).toMatchObject([
    "drained",
    ["own", "late"],
    [{ others: 1, first: false, after: ["own"] }],
  ]);
  expect(read(folder, "saved")).toMatch(/name: own[\s\S]*name: late/);
});

test.for([
  ["namespace", expect.stringContaining("--scope release"), []],
  ["release", "drained", ["own"]],
])("orphans that cannot be noted for a second run, in the scope %s", async ([scope, ending, deleted], t) => {
  const ownerReferences = [{ apiVersion: "demo.io/v1", kind: "Topic", name: "own", uid: "own" }];
  const { api, plan } = await planned(
    t,
    ({ add }) => add("Topic", "part", { ownerReferences }),
    { policy: { scope, orphan: true } },
    ({ method }) => {
      if (method === "PATCH") throw refusal(403, "forbidden");
    },
  );
  const reporter = { progress() {}, confirm: async () => {} };
  const { status, remedy } = await applyDrain(api.cluster, plan.drain, { reporter }).catch((error) => error);
  expect([status ?? remedy, api.deleted()]).toEqual([ending, deleted]);
});
