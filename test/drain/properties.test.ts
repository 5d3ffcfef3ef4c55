import fc from "fast-check";
import { expect, test } from "vitest";
import { drain } from "../../src/drain/drain.ts";
import { keyOf, ofRelease, planOf, recordOf, resourceOf } from "../support/decisions.ts";
import { fakeRelease, finalizer } from "../support/fake-api/release.ts";

const kinds = ["Topic", "Pool", "Cluster"];
const often = (usual, ...rare) =>
  fc.oneof({ weight: 6, arbitrary: fc.constant(usual) }, ...rare.map((value) => fc.constant(value)));

const worlds = fc.record({
  objects: fc
    .array(
      fc.record({
        kind: fc.constantFrom(...kinds),
        namespace: often("ns", "other"),
        release: fc.constantFrom(undefined, undefined, "rel", "rel", "rel", "other"),
        kept: often(false, true),
        older: often(false, true),
        finalizer: fc.boolean(),
        owner: fc.option(fc.nat(8), { freq: 2, nil: undefined }),
      }),
      { minLength: 1, maxLength: 7 },
    )
    .map(withOwnersBeside),
  chain: fc.shuffledSubarray(kinds),
  crdGoes: often(false, true),
  policy: fc.record({
    scope: fc.constantFrom("release", "namespace", "cluster"),
    purge: fc.boolean(),
    includeOlder: fc.boolean(),
    onStrand: fc.constantFrom("abort", "warn", "warn"),
  }),
});

/** The garbage collector takes what is owned from another namespace, so owners and what they own share one. */
function withOwnersBeside(objects) {
  const namespaceOf = (index, depth = 0) => {
    const { owner, namespace } = objects[index];
    return depth > objects.length ? "ns" : objects[owner] ? namespaceOf(owner, depth + 1) : namespace;
  };
  return objects.map((object, index) => ({ ...object, namespace: namespaceOf(index) }));
}

async function clusterOf(objects) {
  const deletes = [];
  const indexOf = (name) => Number(name.slice(1));
  const api = await fakeRelease({
    fault: ({ method, body }) =>
      method === "DELETE" &&
      deletes.push({ index: indexOf(body.preconditions.uid), present: api.names().map(indexOf) }),
  });
  const stranger = api.store.add({ apiVersion: "v1", kind: "Namespace", metadata: { name: "stranger" } }).metadata.uid;
  for (const [index, { kind, namespace, release, kept, older, finalizer: hangs, owner }] of objects.entries()) {
    const annotations = {
      ...(release && ofRelease(release).annotations),
      ...(kept && { "helm.sh/resource-policy": "keep" }),
    };
    api.add(kind, `o${index}`, {
      namespace,
      annotations,
      creationTimestamp: older ? "2025-01-01" : "2026-02-01",
      finalizers: hangs ? [finalizer] : [],
      ownerReferences: owner === undefined ? [] : [{ uid: objects[owner] ? `o${owner}` : stranger, controller: true }],
    });
  }
  return { api, deletes };
}

function recordFor(objects, crdGoes) {
  const keys = (kept) =>
    objects.flatMap((object, index) =>
      object.release === "rel" && object.kept === kept ? keyOf(object.kind, `o${index}`, object.namespace) : [],
    );
  const crds = crdGoes ? kinds.map((kind) => keyOf("CustomResourceDefinition", resourceOf(kind))) : [];
  return recordOf({ deleted: [...keys(false), ...crds], kept: keys(true) });
}

/** The promise, written out apart from the engine: whether an object may be gone after a drain. */
function mayGo(objects, index, { scope, includeOlder }, crdGoes, depth = 0) {
  const object = objects[index];
  if (!object || object.kept || depth > objects.length) return false;
  if (object.release === "rel") return true;
  if (object.owner !== undefined) return mayGo(objects, object.owner, { scope, includeOlder }, crdGoes, depth + 1);
  if (object.release) return false;
  return (
    (includeOlder || !object.older) &&
    (scope === "cluster" || (scope === "namespace" && (object.namespace === "ns" || crdGoes)))
  );
}

test("nothing kept or not ours goes, a blocker means no delete, and order is respected", async () => {
  const seen = { drained: 0, blocked: 0, ordered: 0 };
  const property = fc.asyncProperty(worlds, async ({ objects, chain, crdGoes, policy }) => {
    const settings = Object.fromEntries(
      kinds.map((kind) => [
        kind,
        {
          before: chain.includes(kind)
            ? chain
                .slice(chain.indexOf(kind) + 1)
                .slice(0, 1)
                .map(resourceOf)
            : [],
        },
      ]),
    );
    const { api, deletes } = await clusterOf(objects);
    const { status, deleted } = await drain(
      api.client,
      planOf({ kinds: settings, policy, record: recordFor(objects, crdGoes) }),
      {
        deadline: Date.now() + 60_000,
      },
    ).finally(api.close);
    const live = new Set(api.names());
    const allowed = objects.map((_, index) => mayGo(objects, index, policy, crdGoes));

    seen[status]++;
    expect(deleted).toBe(deletes.length);
    for (const index of objects.keys()) if (!live.has(`o${index}`)) expect(allowed[index], `o${index} went`).toBe(true);
    const harmed = objects.some(
      ({ kept, finalizer, owner }, index) =>
        !allowed[index] &&
        (crdGoes || allowed[owner] || (finalizer && !kept && owner === undefined && policy.onStrand === "abort")) &&
        (crdGoes || !kept),
    );
    if (harmed) expect(status).toBe("blocked");
    if (status === "blocked") expect(deletes).toEqual([]);
    else
      expect([
        status,
        objects.filter(({ finalizer }, index) => finalizer && allowed[index] && live.has(`o${index}`)),
      ]).toEqual(["drained", []]);

    for (const { index, present } of deletes) {
      const earlier = chain.slice(0, Math.max(0, chain.indexOf(objects[index].kind)));
      const mustBeGone = deletes.map((other) => other.index).filter((other) => earlier.includes(objects[other].kind));
      seen.ordered += mustBeGone.length;
      expect(mustBeGone.filter((other) => present.includes(other))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 20261225, numRuns: 600 });
  // The worlds have to reach each case for the run to mean anything.
  expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(20);
});
