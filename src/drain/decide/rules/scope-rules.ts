import { isSomeoneElse } from "../../../model/owner.ts";
import { isOtherRelease } from "../../../model/record.ts";
import { selects } from "../../../model/selector.ts";
import { ownersAll } from "../object-facts.ts";
import { mayHave, siblingGroupNamedBy } from "../peers/siblings.ts";
import { deletedWith, isEmptied, watching } from "../snapshot.ts";
import { nameAlone, notOurs, type VerdictRule } from "./ruling.ts";

/** The rest: whether the scope adds an object to what Helm deletes. */
export const scopeRules: VerdictRule[] = [
  {
    id: "owned-by-stranger",
    rule: (facts) =>
      facts.owners.some(({ fate }) => fate === "stranger") ? notOurs(facts, { type: "owned-by-stranger" }) : undefined,
  },
  {
    id: "foreign-kind",
    rule: (facts) => (facts.kind ? undefined : notOurs(facts, { type: "foreign-kind" })),
  },
  {
    id: "outside-selector",
    rule: ({ item, plan: { policy } }) =>
      policy.selector && !selects(policy.selector, item.labels)
        ? { verdict: "keep", reason: { type: "outside-selector" } }
        : undefined,
  },
  {
    id: "other-deployer",
    rule: (facts) => {
      const owner = facts.item.deployedBy;
      return isSomeoneElse(owner, facts.snapshot.ours) ? notOurs(facts, { type: "other-deployer", owner }) : undefined;
    },
  },
  {
    id: "namespace-deleted",
    rule: ({ plan, item, hangs, ownsHeld }) =>
      isEmptied(plan, item)
        ? { verdict: hangs || ownsHeld ? "delete" : "leave", reason: { type: "namespace-deleted" } }
        : undefined,
  },
  {
    id: "others-hook",
    rule: (facts) =>
      facts.item.hook && !(facts.kind?.external && facts.recorded === "hook")
        ? notOurs(facts, { type: "others-hook" })
        : undefined,
  },
  {
    // The garbage collector would take it anyway, but only after the owners that its finalizer may need.
    id: "goes-with-owners",
    rule: (facts) => {
      const { hangs, kind, older, plan, owners } = facts;
      if (!ownersAll(facts, "goes", "doomed") || (older && !plan.policy.includeOlder)) return undefined;
      const reason = { type: "goes-with-owners" } as const;
      if (hangs && kind?.role === "managed") return { verdict: "delete", reason };
      const late = owners[0]?.judgement?.late;
      return ownersAll(facts, "goes")
        ? { verdict: "await", reason, goesWith: owners[0]?.goesWith, late }
        : { verdict: "leave", reason };
    },
  },
  {
    // Its operator stays, so only the loss of its CRD is a reason to delete it, and only the widest scope says so plainly.
    id: "external-kind",
    rule: (facts) => {
      const {
        kind,
        item,
        snapshot,
        older,
        hangs,
        ownsHeld,
        plan: { policy },
      } = facts;
      if (!kind?.external) return undefined;
      if (deletedWith(snapshot, item, "goes") !== "crd") return notOurs(facts, { type: "external-kind" });
      if (older && !policy.includeOlder) return notOurs(facts, { type: "older" });
      if (policy.scope !== "cluster") return notOurs(facts, { type: "outside-scope", scope: policy.scope });
      return {
        verdict: hangs || ownsHeld || policy.purge ? "delete" : "leave",
        reason: { type: "deleted-with", holder: "crd" },
      };
    },
  },
  {
    id: "unsure-kind",
    rule: (facts) => (facts.kind?.role === "own" ? notOurs(facts, { type: "unsure-kind" }) : undefined),
  },
  {
    id: "unwatched",
    rule: (facts) => (facts.operators.length === 0 ? notOurs(facts, { type: "unwatched" }) : undefined),
  },
  {
    id: "operator-taken-over",
    rule: (facts) => {
      const operator = facts.operators.find(({ deployedBy }) => isOtherRelease(deployedBy, facts.snapshot.ours));
      return operator && notOurs(facts, { type: "operator-taken-over", operator: nameAlone(operator) });
    },
  },
  {
    id: "older",
    rule: (facts) => (facts.older && !facts.plan.policy.includeOlder ? notOurs(facts, { type: "older" }) : undefined),
  },
  {
    id: "outside-scope",
    rule: (facts) => {
      const { scope } = facts.plan.policy;
      const inNamespaceScope = facts.nearby || deletedWith(facts.snapshot, facts.item, "goes");
      return scope === "release" || (scope === "namespace" && !inNamespaceScope)
        ? notOurs(facts, { type: "outside-scope", scope })
        : undefined;
    },
  },
  {
    id: "second-install",
    rule: (facts) => {
      const { plan, snapshot, item, nearby } = facts;
      const operator = watching(plan, snapshot.peers, item).find((peer) => mayHave(peer, item, nearby));
      return operator && notOurs(facts, { type: "second-install", operator: nameAlone(operator) });
    },
  },
  {
    id: "names-sibling",
    rule: (facts) => {
      const group = facts.plan.visible && siblingGroupNamedBy(facts.item, facts.plan);
      return group ? notOurs(facts, { type: "names-sibling", group }) : undefined;
    },
  },
  {
    id: "no-finalizer",
    rule: ({ hangs, ownsHeld, plan, snapshot, item }) =>
      hangs || plan.policy.purge || (ownsHeld && deletedWith(snapshot, item, "goes"))
        ? undefined
        : { verdict: "leave", reason: { type: "no-finalizer" } },
  },
  {
    id: "in-scope",
    rule: ({ plan, snapshot, item, nearby }) => {
      const holder = nearby ? undefined : deletedWith(snapshot, item, "goes");
      return {
        verdict: "delete",
        reason: holder ? { type: "deleted-with", holder } : { type: "in-scope", scope: plan.policy.scope },
      };
    },
  },
];
