import { expect, test } from "vitest";
import { verdictRules } from "../../../src/drain/decide/verdict-rules.ts";
import { object, ofRelease, operator, ours, planOf } from "../../support/decisions.ts";
import { read, root } from "../../support/tools.ts";

const plan = planOf();
const [kind] = plan.kinds;
const snapshot = { operators: [operator], peers: [], ours, crds: new Map(), namespaces: new Map() };
const topic = (metadata) => object("Topic", "x", metadata);
const withPolicy = (policy) => planOf({ policy });
const part = (fate, more) => ({ isPart: true, owners: [{ reference: { name: "main" }, fate, ...more }] });
const other = { deployer: "helm", name: "other" };

/** Made by hand beside the operator, with a finalizer: no rule but the last has anything to say. */
const plain = {
  item: topic(),
  plan,
  snapshot,
  kind,
  own: false,
  hangs: true,
  operators: [operator],
  older: false,
  nearby: true,
  owners: [],
};

const cases = {
  "keep-policy": [{ item: topic({ annotations: { "helm.sh/resource-policy": "keep" } }) }, "keep", { policy: "helm" }],
  "excluded-kind": [{ kind: { ...kind, role: "excluded" } }, "keep"],
  "taken-over": [{ recorded: "deleted", item: topic(ofRelease("other")) }, "not-ours", { owner: other }],
  orphaned: [{ ...part("goes"), plan: withPolicy({ orphan: true }) }, "keep"],
  "claimed-dependent": [{ ...part("goes"), item: topic(ofRelease("other")) }, "not-ours", { owner: other }],
  "older-dependent": [
    { ...part("goes", { judgement: { item: topic(), verdict: "delete" } }), older: true },
    "not-ours",
  ],
  "follows-owner": [
    part("goes", { judgement: { item: object("Cluster", "main"), verdict: "delete" } }),
    "await",
    { owner: { name: "main" } },
  ],
  "owner-deleted": [part("goes", { goesWith: "clusters.demo.io" }), "await"],
  "goes-with-release": [part("doomed"), "delete"],
  "already-terminating": [{ ...part("stranger"), item: topic({ deletionTimestamp: "now" }) }, "await"],
  "owned-by-stranger": [part("stranger"), "not-ours"],
  "others-hook": [{ item: topic({ annotations: { "helm.sh/hook": "post-install" } }) }, "not-ours"],
  "goes-with-owners": [{ ...part("goes"), isPart: false }, "delete"],
  "operator-taken-over": [
    { operators: [{ ...operator, deployedBy: other }] },
    "not-ours",
    { operator: { name: "op" } },
  ],
  "foreign-kind": [{ kind: undefined }, "not-ours"],
  "outlives-upgrade": [{ own: true, plan: planOf({ only: ["another"] }) }, "keep"],
  "own-unwatched": [{ own: true, operators: [] }, "leave"],
  own: [{ own: true }, "delete"],
  "outside-selector": [{ plan: withPolicy({ selector: { matchLabels: { a: "b" } } }) }, "keep"],
  "namespace-deleted": [{ plan: { ...plain.plan, emptied: "ns" }, older: true }, "delete"],
  "other-deployer": [{ item: topic(ofRelease("other")) }, "not-ours", { owner: { deployer: "helm", name: "other" } }],
  "external-kind": [{ kind: { ...kind, role: "own", external: true } }, "not-ours"],
  "unsure-kind": [{ kind: { ...kind, role: "own" } }, "not-ours"],
  unwatched: [{ operators: [] }, "not-ours"],
  older: [{ older: true }, "not-ours"],
  "outside-scope": [{ nearby: false }, "not-ours", { scope: "namespace" }],
  "second-install": [{ snapshot: { ...snapshot, peers: [operator] } }, "not-ours", { operator: { name: "op" } }],
  "names-sibling": [
    {
      item: topic({ spec: { from: { group: "sqs.demo.io" } } }),
      plan: planOf({ visible: ["ns"], kinds: { Pool: { resource: "pools.s3.demo.io" } } }),
    },
    "not-ours",
    { group: "sqs.demo.io" },
  ],
  "no-finalizer": [{ hangs: false }, "leave"],
  "in-scope": [{}, "delete", { scope: "namespace" }],
};

test.for(verdictRules)("$id is the first to answer its case, and says why", ({ id, rule }) => {
  const [differences, verdict, details] = cases[id];
  const facts = { ...plain, ...differences };
  expect(rule(facts)).toMatchObject({ verdict, reason: { type: id, ...details } });
  expect(verdictRules.find((one) => one.rule(facts)).id).toBe(id);
});

test("only the last rule answers for every object", () => {
  expect(verdictRules.filter(({ rule }) => rule(plain))).toEqual(verdictRules.slice(-1));
});

test("the manual lists the rules in their order", () => {
  const [, table] = read(root, "docs/what-gets-deleted.md").split(/^## (?:Verdicts|Blockers)$/m);
  expect([...table.matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, id]) => id)).toEqual(verdictRules.map(({ id }) => id));
});
