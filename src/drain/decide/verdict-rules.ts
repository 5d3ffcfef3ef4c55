import type { Item } from "../../model/item.ts";
import type { ObjectName } from "../../model/kube-object.ts";
import type { Operator } from "../../model/operator.ts";
import type { Plan, PlannedKind } from "../../model/plan.ts";
import { selects } from "../../model/selector.ts";
import { deletedWith, type Snapshot, serving } from "./snapshot.ts";
import type { Judgement, Reason } from "./verdict.ts";

/** All that a rule may know about one object. */
export interface ObjectFacts {
  item: Item;
  plan: Plan;
  snapshot: Snapshot;
  /** Absent for a carrier. */
  kind?: PlannedKind;
  /** The release deployed it. */
  own: boolean;
  /** It, or something that it owns, has a finalizer. */
  hangs: boolean;
  /** The release's operators that watch it. */
  operators: Operator[];
  /** It was there before all of those. */
  older: boolean;
  /** It lies in the release's namespace, or in that of one of those. */
  nearby: boolean;
  controller?: {
    uid: string;
    /** Nothing if it is not in the snapshot. A function, since owner references can run in a circle. */
    judgement(): Judgement | undefined;
    /** The kind with which it went, if an earlier round saw it go. */
    wentWith?: string;
  };
}

export type Ruling = Pick<Judgement, "verdict" | "reason"> & Partial<Pick<Judgement, "goesWith" | "own" | "older">>;

export interface VerdictRule {
  id: string;
  /** Nothing leaves the object to the next rule. */
  rule(facts: ObjectFacts): Ruling | undefined;
}

const nameAlone = ({ kind, name, namespace }: ObjectName): ObjectName => ({ kind, name, namespace });

const notOurs = ({ older }: ObjectFacts, reason: Reason): Ruling => ({ verdict: "not-ours", reason, older });

/** The first rule that answers decides. docs/what-gets-deleted.md lists them in this order. */
export const verdictRules: VerdictRule[] = [
  {
    id: "keep-policy",
    rule: ({ item }) => item.keep && { verdict: "keep", reason: { type: "keep-policy", policy: item.keep } },
  },
  {
    id: "excluded-kind",
    rule: ({ kind }) =>
      kind?.role === "excluded" ? { verdict: "keep", reason: { type: "excluded-kind" } } : undefined,
  },
  {
    id: "follows-controller",
    rule: ({ controller }) => {
      const above = controller?.judgement();
      if (!above) return undefined;
      const { item, verdict, goesWith, older } = above;
      const reason = { type: "follows-controller", controller: nameAlone(item) } as const;
      return { verdict: verdict === "delete" ? "await" : verdict, reason, goesWith, older };
    },
  },
  {
    id: "controller-deleted",
    rule: ({ controller }) =>
      controller?.wentWith
        ? { verdict: "await", reason: { type: "controller-deleted" }, goesWith: controller.wentWith }
        : undefined,
  },
  {
    id: "controlled-by-operator",
    rule: ({ controller, kind, snapshot, hangs }) =>
      kind?.role === "managed" && controller && snapshot.operators.some(({ uid }) => uid === controller.uid)
        ? { verdict: hangs ? "delete" : "leave", reason: { type: "controlled-by-operator" } }
        : undefined,
  },
  {
    // An earlier run may have deleted the controller and been killed. Waiting deletes nothing.
    id: "already-terminating",
    rule: ({ controller, item, hangs, older, operators }) =>
      controller && item.terminating && hangs && !older && operators.length > 0
        ? { verdict: "await", reason: { type: "already-terminating" } }
        : undefined,
  },
  {
    id: "controlled-by-stranger",
    rule: (facts) => facts.controller && notOurs(facts, { type: "controlled-by-stranger" }),
  },
  {
    id: "foreign-kind",
    rule: (facts) => (facts.kind ? undefined : notOurs(facts, { type: "foreign-kind" })),
  },
  {
    id: "own-unwatched",
    rule: ({ own, operators, snapshot, kind }) =>
      own && operators.length === 0 && snapshot.operators.some(({ id }) => kind?.operators.includes(id))
        ? { verdict: "leave", reason: { type: "own-unwatched" }, own }
        : undefined,
  },
  {
    id: "own",
    rule: ({ own }) => (own ? { verdict: "delete", reason: { type: "own" }, own } : undefined),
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
    rule: (facts) => facts.item.deployedBy && notOurs(facts, { type: "other-deployer", owner: facts.item.deployedBy }),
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
    rule: ({ hangs, plan }) =>
      hangs || plan.policy.purge ? undefined : { verdict: "leave", reason: { type: "no-finalizer" } },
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
