import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyDrain } from "../../src/commands/drain/apply.ts";
import { planDrain } from "../../src/commands/drain/plan.ts";
import { drain } from "../../src/drain/drain.ts";
import { Backup } from "../../src/kube/backup.ts";
import { keyOf, ofRelease, ownedBy, planOf, recordOf, resourceOf } from "../support/decisions.ts";
import { fakeRelease, fakeReleaseFor, finalizer, passTime } from "../support/fake-api/release.ts";
import { refusal } from "../support/fake-api/store.ts";
import { read, scratch } from "../support/tools.ts";

const keep = { annotations: { "helm.sh/resource-policy": "keep" } };
const range = (length) => Array.from({ length }, (_, index) => index);

/** Kinds `K0`, `K1` and so on with these numbers of objects. Each goes before the one that is `width` further on. */
function fill(api, amounts, { width = 1, metadata = () => ({}), ...plan } = {}) {
  const kinds = amounts.map((amount, index) => {
    api.addCrd(resourceOf(`K${index}`), `K${index}`);
    for (const one of range(amount)) api.add(`K${index}`, `k${index}-${one}`, metadata(one));
    const before = index + width < amounts.length ? [resourceOf(`K${index + width}`)] : [];
    return { resource: resourceOf(`K${index}`), role: "managed", operators: ["op"], before };
  });
  return { ...planOf(plan), kinds };
}

const stepOf = (name) => Number(/^k(\d+)/.exec(name)[1]);

describe("planning, saving and draining take at most two requests for each object and kind", () => {
  const even = Array(24).fill(25);
  test.for([
    ["a chain", even, {}],
    ["most objects in the first step", [577, ...Array(23).fill(1)], {}],
    ["most objects in the last step", [...Array(23).fill(1), 577], {}],
    ["two chains side by side", even, { width: 2 }],
    ["two wide steps, and an operator that takes a moment", even, { width: 12, eachMs: 8 }],
    ["25 namespaces", even, { metadata: (one) => ({ namespace: `ns${one}` }), policy: { scope: "cluster" } }],
    ["an operator that takes a moment for each object", even, { eachMs: 8 }],
  ])("%s", { timeout: 120_000 }, async ([, amounts, { eachMs, width = 1, ...shape }], t) => {
    const api = await fakeRelease({ eachMs });
    t.onTestFinished(api.close);
    const plan = fill(api, amounts, { ...shape, width, policy: { timeoutSeconds: 110, ...shape.policy } });
    const folder = scratch();
    const reporter = { progress() {}, confirm() {} };
    const planned = await planDrain(api.cluster, { plan, faults: [] }, { policy: {} }, reporter.progress);
    const outcome = await applyDrain(api.cluster, planned, { reporter, backup: new Backup(join(folder, "saved")) });
    expect([outcome.status, api.names(), read(folder, "saved").match(/ name: k\d/g).length]).toEqual([
      "drained",
      [],
      600,
    ]);
    const layers = api.deleted().map((name) => Math.floor(stepOf(name) / width));
    expect(layers).toEqual(layers.toSorted((one, other) => one - other));
    expect(api.requests.length).toBeLessThanOrEqual(2 * (600 + 24));
  });
});

/** Drains a chain, by default too deep for any full look on the way. `meanwhile` runs as the object of `K5` is deleted. */
async function duringChain(t, meanwhile, { amounts = Array(12).fill(1), at = "k5-0", fault, edit, ...shape } = {}) {
  let begun = false;
  const api = await fakeReleaseFor(t, (request) => {
    if (begun) fault?.(request);
    if (begun || request.method !== "DELETE" || !request.path.endsWith(`/${at}`)) return;
    begun = true;
    meanwhile(api);
  });
  const plan = fill(api, amounts, shape);
  edit?.(api, plan);
  const outcome = await drain(api.client, plan, { deadline: Date.now() + 300_000 }).catch((error) => error);
  return { api, outcome, status: outcome.status, after: api.deleted().slice(api.deleted().indexOf(at) + 1) };
}

const find = (api, name) => api.store.all().find(({ metadata }) => metadata.name === name);
const addClaim = (api, name, metadata) =>
  api.store.add({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name, namespace: "ns", ...metadata } });

describe("in the middle of a deep drain", () => {
  test.for([
    ["the next step's kind", "K6"],
    ["the kind before it", "K5"],
  ])("someone else's object of %s stops it at once", async ([, kind], t) => {
    const { status, after } = await duringChain(t, (api) => api.add(kind, "theirs", ofRelease("other")));
    expect([status, after]).toEqual(["blocked", []]);
  });

  test("someone else's object of a kind that is long done is no success", async (t) => {
    const { status, api } = await duringChain(t, (api) => api.add("K0", "theirs", ofRelease("other")));
    expect([status, api.names()]).toEqual(["blocked", ["theirs"]]);
  });

  test("a new object of a kind that is long done is drained too", async (t) => {
    const { status, api } = await duringChain(t, (api) => api.add("K0", "late"));
    expect([status, api.names()]).toEqual(["drained", []]);
  });

  test("a new object of the kind before the next step goes first", async (t) => {
    const { status, after } = await duringChain(t, (api) => api.add("K5", "late"));
    expect([status, after.slice(0, 2)]).toEqual(["drained", ["late", "k6-0"]]);
  });

  test("so does one that is before it through kinds with no objects", async (t) => {
    const amounts = [1, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1];
    const { after } = await duringChain(t, (api) => api.add("K6", "late"), { amounts });
    expect(after.slice(0, 2)).toEqual(["late", "k8-0"]);
  });

  test("so does one of a kind whose objects, now gone, referred to the next step", async (t) => {
    const spec = { parentRef: { kind: "K6", name: "k6-0" } };
    const { after } = await duringChain(t, (api) => api.store.update({ ...api.add("K0", "late"), spec }), {
      edit: (api) => api.store.update({ ...find(api, "k0-0"), spec }),
    });
    expect(after.slice(0, 2)).toEqual(["late", "k6-0"]);
  });

  test("an object that is marked to keep before its turn stays", async (t) => {
    const { status, api } = await duringChain(t, (api) => api.store.amend(find(api, "k9-0"), keep));
    expect([status, api.names()]).toEqual(["drained", ["k9-0"]]);
  });

  test("a dependent that is marked to keep stops it before its owner goes", async (t) => {
    const { status, after } = await duringChain(t, (api) => api.store.amend(find(api, "data"), keep), {
      edit: (api) => addClaim(api, "data", { ...ownedBy("k6-0"), finalizers: [finalizer] }),
    });
    expect([status, after]).toEqual(["blocked", []]);
  });

  test("a new object is not deleted before its dependents have been looked for", async (t) => {
    const { status, after } = await duringChain(t, (api) => {
      api.add("K6", "late");
      addClaim(api, "data", { ...ownedBy("late"), ...keep });
    });
    expect([status, after]).toEqual(["blocked", []]);
  });

  test("a CRD that is marked to keep no longer widens the scope", async (t) => {
    const crd = resourceOf("K6");
    const { status, after } = await duringChain(t, (api) => api.store.amend(find(api, crd), keep), {
      record: recordOf({ deleted: [keyOf("CustomResourceDefinition", crd, "")] }),
      edit: (api) => api.add("K6", "far", { namespace: "far" }),
    });
    expect([status, after]).toEqual(["blocked", []]);
  });

  test("nothing more is deleted without a ready operator", async (t) => {
    const { status, after } = await duringChain(t, (api) => api.store.update({ ...api.operator, status: {} }), {
      fault: ({ path }) => path.endsWith("/k11s") && passTime(400_000),
    });
    expect([status, after]).toEqual(["stuck", []]);
  });

  test("a list that fails is not taken for an empty one", async (t) => {
    const { outcome, after } = await duringChain(t, () => {}, {
      fault: ({ path }) => {
        if (path.endsWith("/k6s")) throw refusal(400, "cannot be listed");
      },
    });
    expect([outcome.message, after]).toEqual([expect.stringContaining("cannot be listed"), []]);
  });
});

describe("a new dependent of a kind that had none stops", () => {
  const claimOf = (owner) => (api) => addClaim(api, "data", { ...ownedBy(owner), ...keep });

  test("a drain of ten kinds", async (t) => {
    const { status, after } = await duringChain(t, claimOf("k6-0"), { amounts: Array(10).fill(1) });
    expect([status, after]).toEqual(["blocked", []]);
  });

  test("a drain of many kinds in five steps", async (t) => {
    const { status, api } = await duringChain(t, claimOf("k8-0"), { amounts: Array(20).fill(1), width: 4 });
    expect([status, api.names()]).toEqual(["blocked", expect.arrayContaining(["k8-0"])]);
  });

  test("a deep drain whose last full look is two minutes old", async (t) => {
    const { status, after } = await duringChain(t, (api) => {
      claimOf("k6-0")(api);
      passTime(120_000);
    });
    expect([status, after]).toEqual(["blocked", []]);
  });

  test("a deep drain whose objects pay for full looks on the way", { timeout: 120_000 }, async (t) => {
    const { status, api } = await duringChain(t, claimOf("k11-0"), { amounts: Array(12).fill(50), at: "k1-0" });
    expect([status, api.names()]).toEqual(["blocked", expect.arrayContaining(["k11-0"])]);
  });
});
