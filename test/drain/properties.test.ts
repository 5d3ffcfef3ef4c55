import fc from "fast-check";
import { expect, test } from "vitest";
import { drain } from "../../src/drain/drain.ts";
import { marked, planOf, resourceOf } from "../support/decisions.ts";

const kinds = ["Topic", "Pool", "Cluster"];
const often = (usual, ...rare) =>
  fc.oneof({ weight: 6, arbitrary: fc.constant(usual) }, ...rare.map((value) => fc.constant(value)));

const worlds = fc.record({
  objects: fc.array(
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
  ),
  chain: fc.shuffledSubarray(kinds),
  crdGoes: often(false, true),
  policy: fc.record({
    scope: fc.constantFrom("release", "namespace", "cluster"),
    purge: fc.boolean(),
    includeOlder: fc.boolean(),
    onStrand: fc.constantFrom("abort", "warn", "warn"),
  }),
});

/** An API server in memory, with a garbage collector, and an operator that takes one poll to finalize. */
function clusterOf(objects) {
  const live = new Map(
    objects.map(({ kind, namespace, release, kept, older, finalizer, owner }, index) => {
      const annotations = {
        ...(release && marked(release).annotations),
        ...(kept && { "helm.sh/resource-policy": "keep" }),
      };
      const fields = Object.fromEntries(Object.keys(annotations).map((key) => [`f:${key}`, {}]));
      const metadata = {
        name: `o${index}`,
        uid: `o${index}`,
        namespace,
        annotations,
        creationTimestamp: older ? "2025-01-01" : "2026-02-01",
        finalizers: finalizer ? ["demo.io/f"] : [],
        ownerReferences: owner === undefined ? [] : [{ uid: `o${owner}`, controller: true }],
        managedFields: [{ manager: "helm", fieldsV1: { "f:metadata": { "f:annotations": fields } } }],
      };
      return [metadata.uid, { kind, metadata }];
    }),
  );
  const deletes = [];
  const finish = (uid) => {
    live.delete(uid);
    for (const [child, { metadata }] of live) if (metadata.ownerReferences[0]?.uid === uid) begin(child);
  };
  const begin = (uid) => {
    const { metadata } = live.get(uid);
    metadata.deletionTimestamp = "now";
    if (metadata.finalizers.length > 0) setTimeout(() => finish(uid), 1);
    else finish(uid);
  };
  const documents = {
    "/apis/demo.io": { versions: [{ version: "v1" }] },
    "/apis/demo.io/v1": {
      resources: kinds.map((kind) => ({ name: `${kind.toLowerCase()}s`, kind, namespaced: true })),
    },
    "/apis/apps/v1/namespaces/ns/deployments/op": {
      metadata: { name: "op", uid: "op", creationTimestamp: "2026-01-01", ...marked() },
      status: { readyReplicas: 1 },
    },
  };
  const client = {
    find: async (path) => documents[path],
    list: async (path, reduce) =>
      [...live.values()]
        .filter(({ kind }) => path === `/apis/demo.io/v1/${kind.toLowerCase()}s`)
        .map((object) => reduce(structuredClone(object))),
    request: async (_method, _path, { body }) => {
      deletes.push({
        index: Number(body.preconditions.uid.slice(1)),
        present: [...live.keys()].map((uid) => Number(uid.slice(1))),
      });
      begin(body.preconditions.uid);
    },
  };
  return { client, live, deletes };
}

/** The promise, written out apart from the engine: whether an object may be gone after a drain. */
function mayGo(objects, index, { scope, includeOlder }, crdGoes, depth = 0) {
  const object = objects[index];
  if (!object || object.kept || depth > objects.length) return false;
  if (object.owner !== undefined) return mayGo(objects, object.owner, { scope, includeOlder }, crdGoes, depth + 1);
  if (object.release) return object.release === "rel";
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
          crd: crdGoes ? "goes" : "stays",
          before: chain.includes(kind)
            ? chain
                .slice(chain.indexOf(kind) + 1)
                .slice(0, 1)
                .map(resourceOf)
            : [],
        },
      ]),
    );
    const { client, live, deletes } = clusterOf(objects);
    const { status } = await drain(client, planOf({ kinds: settings, policy, exact: { namespaces: [] } }), {
      deadline: Date.now() + 10_000,
    });
    const allowed = objects.map((_, index) => mayGo(objects, index, policy, crdGoes));

    seen[status]++;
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
