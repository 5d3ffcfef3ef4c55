import { holderKindOf, isLifeSupport } from "../../model/item.ts";
import type { ObjectName } from "../../model/kube-object.ts";
import { sameOwner } from "../../model/owner.ts";
import { isOtherRelease } from "../../model/record.ts";
import { selects } from "../../model/selector.ts";
import { type ObjectFacts, type OwnerFacts, ownersAll } from "./object-facts.ts";
import { deletedWith, serving } from "./snapshot.ts";
import type { Judgement, Reason } from "./verdict.ts";

export type Ruling = Pick<Judgement, "verdict" | "reason"> &
  Partial<Pick<Judgement, "goesWith" | "own" | "older" | "late">>;

export interface VerdictRule {
  id: string;
  /** Nothing leaves the object to the next rule. */
  rule(facts: ObjectFacts): Ruling | undefined;
}

const nameAlone = ({ kind, name, namespace }: ObjectName): ObjectName => ({ kind, name, namespace });

const notOurs = ({ older }: ObjectFacts, reason: Reason): Ruling => ({ verdict: "not-ours", reason, older });

function lateness({ kind, item, snapshot }: ObjectFacts): Judgement["late"] {
  if (kind) return undefined;
  return isLifeSupport(item) || snapshot.operators.some(({ uid }) => uid === item.uid) ? "life-support" : "carrier";
}

/** The first rule that answers decides. docs/what-gets-deleted.md lists them in this order. */
export const verdictRules: VerdictRule[] = [
  {
    id: "keep-policy",
    rule: ({ item, recorded }) => {
      const policy = item.keep ?? (recorded === "kept" ? "helm" : undefined);
      return policy && { verdict: "keep", reason: { type: "keep-policy", policy } };
    },
  },
  {
    id: "excluded-kind",
    rule: ({ kind }) =>
      kind?.role === "excluded" ? { verdict: "keep", reason: { type: "excluded-kind" } } : undefined,
  },
  {
    id: "taken-over",
    rule: ({ recorded, item: { deployedBy }, snapshot }) =>
      recorded === "deleted" && isOtherRelease(deployedBy, snapshot.ours)
        ? { verdict: "not-ours", reason: { type: "taken-over", owner: deployedBy } }
        : undefined,
  },
  {
    id: "orphaned",
    rule: ({ plan, own, owners, wasOrphaned }) =>
      plan.policy.orphan && !own && (wasOrphaned || owners.some(({ fate }) => fate === "goes" || fate === "doomed"))
        ? { verdict: "keep", reason: { type: "orphaned" } }
        : undefined,
  },
  {
    id: "claimed-dependent",
    rule: (facts) => {
      const { item, own, owners, snapshot } = facts;
      const owner = item.deployedBy;
      // Operators copy labels and annotations to what they make, and some make a release named after their object.
      const inherited = ({ judgement, reference }: OwnerFacts): boolean =>
        sameOwner(owner, judgement?.item.deployedBy) || (owner?.deployer === "helm" && owner.name === reference.name);
      const claimed = owner && owner.deployer !== "flux" && !own && !sameOwner(owner, snapshot.ours);
      return claimed && ownersAll(facts, "goes", "doomed") && !owners.some(inherited)
        ? notOurs(facts, { type: "claimed-dependent", owner })
        : undefined;
    },
  },
  {
    id: "older-dependent",
    rule: (facts) => {
      const { kind, own, older, plan, owners } = facts;
      // Plain Helm would take it with one of the release's own, so only the scope's deletes are held back.
      const inScope = owners.some(
        ({ fate, judgement }) => fate === "goes" && judgement && !judgement.own && judgement.verdict === "delete",
      );
      return kind && older && !own && !plan.policy.includeOlder && inScope
        ? notOurs(facts, { type: "older-dependent" })
        : undefined;
    },
  },
  {
    id: "follows-owner",
    rule: (facts) => {
      const { owners, own, isPart, plan } = facts;
      const collected = isPart && ownersAll(facts, "goes") && !plan.policy.orphan;
      const staying = (wanted: string): OwnerFacts | undefined => owners.find(({ fate }) => fate === wanted);
      const leader = collected
        ? owners[0]
        : own
          ? undefined
          : (staying("spared") ?? (isPart ? staying("left") : undefined));
      if (!leader?.judgement) return undefined;
      const { item, verdict, goesWith, older, late } = leader.judgement;
      const reason = { type: "follows-owner", owner: nameAlone(item) } as const;
      return { verdict: collected ? "await" : verdict, reason, goesWith, older, late };
    },
  },
  {
    id: "owner-deleted",
    rule: (facts) =>
      facts.isPart && ownersAll(facts, "goes") && !facts.plan.policy.orphan
        ? { verdict: "await", reason: { type: "owner-deleted" }, goesWith: facts.owners[0]?.goesWith }
        : undefined,
  },
  {
    id: "own-unwatched",
    rule: ({ own, operators, snapshot, kind }) =>
      own && operators.length === 0 && (!kind || snapshot.operators.some(({ id }) => kind.operators.includes(id)))
        ? { verdict: "leave", reason: { type: "own-unwatched" }, own }
        : undefined,
  },
  {
    id: "own",
    rule: (facts) =>
      // A namespace or a CRD is left to Helm, since the operator may need it.
      facts.own
        ? {
            verdict: holderKindOf(facts.item) ? "leave" : "delete",
            reason: { type: "own" },
            own: true,
            late: lateness(facts),
          }
        : undefined,
  },
  {
    id: "goes-with-release",
    rule: (facts) => {
      const { isPart, hangs, kind, item, plan, owners } = facts;
      if (!isPart || !ownersAll(facts, "goes", "doomed")) return undefined;
      // The hook may delete a carrier only by name. One further down, such as a pod, would be made again at once.
      const direct = owners.every(({ judgement }) => !judgement || judgement.own);
      const may = kind
        ? kind.role === "managed"
        : !item.bystander && !holderKindOf(item) && direct && plan.record.source !== "templates";
      return {
        verdict: hangs && may ? "delete" : "leave",
        reason: { type: "goes-with-release" },
        late: lateness(facts),
      };
    },
  },
  {
    // An earlier run may have deleted the owner and been killed. Waiting deletes nothing.
    id: "already-terminating",
    rule: (facts) => {
      const { item, hangs, older, operators } = facts;
      const matters = item.bystander || (hangs && operators.length > 0);
      return ownersAll(facts, "stranger") && item.terminating && matters && !older
        ? { verdict: "await", reason: { type: "already-terminating" } }
        : undefined;
    },
  },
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
      return owner && !sameOwner(owner, facts.snapshot.ours)
        ? notOurs(facts, { type: "other-deployer", owner })
        : undefined;
    },
  },
  {
    id: "others-hook",
    rule: (facts) => (facts.item.hook ? notOurs(facts, { type: "others-hook" }) : undefined),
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
      const operator = serving(plan, snapshot.peers, item).find(
        ({ namespace }) => !nearby || namespace === item.namespace,
      );
      return operator && notOurs(facts, { type: "second-install", operator: nameAlone(operator) });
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
