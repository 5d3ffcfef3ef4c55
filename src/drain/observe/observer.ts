import { groupBy, mapParallel, unique } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { type Item, toItem } from "../../model/item.ts";
import { type KubeObject, splitResource } from "../../model/kube-object.ts";
import type { Peer } from "../../model/operator.ts";
import type { Plan } from "../../model/plan.ts";
import { deletedCrds, deployerOf } from "../../model/record.ts";
import { type Assessment, assess } from "../decide/assess.ts";
import { judge, type Memory } from "../decide/judge.ts";
import { kindOf, recordOfItem, type Snapshot, serving } from "../decide/snapshot.ts";
import { isClaimed } from "../decide/taken-along.ts";
import { goes } from "../decide/verdict.ts";
import { BystanderSearch } from "./bystanders.ts";
import { listCarried } from "./carriers.ts";
import { addFates } from "./fates.ts";
import { Lister } from "./lister.ts";
import { findOperators } from "./operators.ts";
import { findExternalOperators } from "./partial/external-operators.ts";
import { checkOwnKinds } from "./partial/own-kinds.ts";
import { findTwins } from "./partial/twins.ts";
import { findPeers } from "./peers.ts";

// Each list under way holds a page in memory.
const width = 3;

/** Whether the uninstalls that come before this one will have removed an object of that API group. */
export type RemovedEarlier = (group: string, object: Item | Peer) => boolean;

/** How a drain that is one step of a larger run sees the objects of the other steps. */
export interface Foresight {
  removedEarlier?: RemovedEarlier;
  /** Takes the mark of another release off an object that this drain sees to. */
  adopt?: (item: Item) => Item;
}

export interface ObserverOptions extends Foresight {
  /** Sees every object of the plan's kinds in full, at every look. */
  onObject?: (item: Item, object: KubeObject) => void;
}

/** A look that lists only these kinds, and takes the other kinds and the second installs from an earlier look. */
export interface Narrowing {
  kinds: string[];
  earlier: Snapshot;
}

/** Reads from the cluster all that a drain's decisions are made from. */
export class Observer {
  private readonly lister: Lister;
  private readonly search: BystanderSearch;
  private readonly operatorFinalizers: Set<string>;

  constructor(
    private readonly plan: Plan,
    private readonly options: ObserverOptions,
    earlier?: Assessment,
  ) {
    this.lister = new Lister(plan, earlier?.snapshot.served);
    this.operatorFinalizers = new Set(earlier?.snapshot.operatorFinalizers);
    this.search = new BystanderSearch(plan, earlier?.snapshot);
    this.search.follow(earlier?.judgements ?? []);
  }

  /** `again` says that this run has looked before. */
  async look(client: Client, memory: Memory, again: boolean, narrow?: Narrowing): Promise<Assessment> {
    const { plan, search } = this;
    if (!again) for (const resource of await checkOwnKinds(client, plan)) search.unseen.add(resource);
    const snapshot = await this.operatorsObjects(client, narrow);
    let judged = judge(plan, snapshot, memory);
    search.follow(judged);
    // A full look lists every kind before each step that cannot be undone: a round of deletes, and the end of the drain.
    const going = judged.filter(goes);
    const thorough =
      going.length === 0 || going.some(({ verdict, item }) => verdict === "delete" && !item.terminating) || !again;
    const bystanders = this.staying(await search.find(client, snapshot, memory.departed, thorough && !narrow));
    if (bystanders.length > 0) {
      snapshot.items.push(...bystanders);
      await addFates(client, plan, snapshot, bystanders);
      judged = judge(plan, snapshot, memory);
      search.follow(judged);
    }
    snapshot.unseen = [...search.unseen].sort();
    return assess(plan, snapshot, judged);
  }

  /** The UIDs that exist among these kinds: the cheap question that waiting asks. */
  async present(client: Client, items: Item[]): Promise<Set<string>> {
    const uids = await mapParallel([...groupBy(items, ({ resource }) => resource)], width, ([resource, ofKind]) => {
      const near = ofKind.every(({ bystander }) => bystander)
        ? unique(ofKind.map(({ namespace }) => namespace))
        : undefined;
      // A carrier may stay for another's finalizer, such as a claim that the release's own pod still mounts.
      const carried = new Map(
        ofKind.filter((item) => !item.bystander && !kindOf(this.plan, item)).map((item) => [item.uid, item.finalizers]),
      );
      const read = (_: ServedKind, { metadata: { uid = "", finalizers } }: KubeObject): string =>
        carried.get(uid)?.some((name) => finalizers?.includes(name)) === false ? "" : uid;
      return this.lister.list(client, resource, read, true, near);
    });
    return new Set(uids.flat());
  }

  /** The operators, the objects of their kinds, and the carriers of their finalizers. */
  private async operatorsObjects(client: Client, narrow?: Narrowing): Promise<Snapshot> {
    const { plan, lister } = this;
    const earlier = narrow?.earlier;
    const isRead = ({ resource }: { resource: string }): boolean => narrow?.kinds.includes(resource) ?? true;
    const operators = await findOperators(client, plan);
    const ours = deployerOf(
      plan,
      operators.map(({ deployedBy }) => deployedBy),
    );
    const read = (kind: ServedKind, object: KubeObject): Item => {
      const item = toItem(kind, object);
      this.options.onObject?.(item, object);
      return item;
    };
    const ofKinds = (
      await mapParallel(plan.kinds.filter(isRead), width, ({ resource }) => lister.list(client, resource, read, false))
    ).flat();
    for (const item of ofKinds)
      if (kindOf(plan, item)?.role === "managed") for (const name of item.finalizers) this.operatorFinalizers.add(name);
    // Whose a finalizer is shows only in all carriers together.
    const carried = plan.carriers.some(isRead)
      ? await listCarried(client, plan, lister, operators, this.operatorFinalizers)
      : undefined;
    for (const resource of carried?.unseen ?? []) this.search.unseen.add(resource);
    const unread = earlier?.items.filter((item) => !item.bystander && !(kindOf(plan, item) ? isRead(item) : carried));
    const items = [...this.staying([...ofKinds, ...(carried?.items ?? [])]), ...(unread ?? [])];
    const snapshot: Snapshot = {
      items,
      operators,
      ours,
      peers: [],
      crds: new Map([...(earlier?.crds ?? [])].filter(([resource]) => !isRead({ resource }))),
      // One that goes can widen the scope, so that is asked again.
      namespaces: new Map([...(earlier?.namespaces ?? [])].filter(([, fate]) => fate !== "goes")),
      unseen: [],
      served: new Set(lister.served),
      operatorFinalizers: new Set(this.operatorFinalizers),
    };
    // Peers and fates decide nothing about the release's own objects, and most uninstalls meet no others.
    const others = items.filter(
      (item) =>
        recordOfItem(plan, item) !== "deleted" ||
        serving(plan, operators, item).length === 0 ||
        isClaimed(item, ours) ||
        item.ownerReferences.length > 0,
    );
    if (earlier) {
      snapshot.operators = [...operators, ...earlier.operators.filter(({ serves }) => serves)];
      snapshot.peers = earlier.peers;
      snapshot.externalOperators = earlier.externalOperators;
    } else if (others.length > 0 || (items.length > 0 && !operators.some(({ ready }) => ready))) {
      const found = await findPeers(client, plan, operators, ours);
      snapshot.operators = [...operators, ...found.operators];
      const peers = [...found.peers, ...(await findTwins(client, plan, operators, ours))];
      snapshot.peers = peers.filter((peer) => !this.options.removedEarlier?.("apps", peer));
      snapshot.externalOperators = await findExternalOperators(client, plan, snapshot);
    }
    await addFates(client, plan, snapshot, others);
    const beyond =
      plan.operators.some(({ namespaces }) => !namespaces) ||
      plan.kinds.some(({ resource }) => deletedCrds(plan.record).includes(resource));
    if (plan.visible && beyond) this.search.unseen.add("other namespaces");
    return snapshot;
  }

  private staying(items: Item[]): Item[] {
    const { removedEarlier, adopt = (item) => item } = this.options;
    return items.filter((item) => !removedEarlier?.(splitResource(item.resource).group, item)).map(adopt);
  }
}
