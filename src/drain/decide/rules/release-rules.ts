import { holderKindOf, isLifeSupport } from "../../../model/item.ts";
import { sameOwner } from "../../../model/owner.ts";
import { isOtherRelease } from "../../../model/record.ts";
import { type ObjectFacts, type OwnerFacts, ownersAll } from "../object-facts.ts";
import type { Judgement } from "../verdict.ts";
import { nameAlone, notOurs, type VerdictRule } from "./ruling.ts";

function lateness({ kind, item, snapshot }: ObjectFacts): Judgement["late"] {
  if (kind) return undefined;
  return isLifeSupport(item) || snapshot.operators.some(({ uid }) => uid === item.uid) ? "life-support" : "carrier";
}

/** What is kept, what Helm deletes itself, and what goes or stays with its owners. */
export const releaseRules: VerdictRule[] = [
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
    id: "outlives-upgrade",
    rule: ({ plan: { only }, item }) =>
      only && !item.bystander && !only.includes(item.uid)
        ? { verdict: "keep", reason: { type: "outlives-upgrade" } }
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
];
