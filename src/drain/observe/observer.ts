import { groupBy, mapParallel, unique } from "../../collections.ts";
import { tolerate } from "../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { crds, type Endpoint, namespaces, pathOf } from "../../kube/paths.ts";
import { finalizerTest } from "../../model/finalizer.ts";
import { type Item, isLifeSupport, toItem } from "../../model/item.ts";
import { type KubeObject, type ObjectName, splitResource } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import { helmRelease } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import { crdGroup, deletedOfKind, type Fate, fateOf, type ReleaseRecord, recordedAs } from "../../model/record.ts";
import { type Assessment, assess } from "../decide/assess.ts";
import { judge, type Memory } from "../decide/judge.ts";
import { kindOf, recordOfItem, type Snapshot } from "../decide/snapshot.ts";
import { isClaimed } from "../decide/taken-along.ts";
import { BystanderSearch } from "./bystanders.ts";
import { Lister } from "./lister.ts";
import { findOperators } from "./operators.ts";
import { findPeers } from "./peers.ts";

// Each list under way holds a page in memory.
const width = 3;

/** What the uninstalls that come before this one will have removed. */
export interface RemovedEarlier {
  uids: ReadonlySet<string>;
  records: ReleaseRecord[];
}

export interface ObserverOptions {
  /** Sees every object of the plan's kinds in full, at every look. */
  onObject?: (item: Item, object: KubeObject) => void;
  removedEarlier?: RemovedEarlier;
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
  async look(client: Client, memory: Memory, again: boolean): Promise<Assessment> {
    const { plan, search } = this;
    const snapshot = await this.operatorsObjects(client);
    let judged = judge(plan, snapshot, memory);
    search.follow(judged);
    // Every kind is listed before the first verdict, and again before each round of deletes.
    const thorough = !again || judged.some(({ verdict, item }) => verdict === "delete" && !item.terminating);
    const bystanders = this.staying(await search.find(client, snapshot, memory.departed, thorough));
    if (bystanders.length > 0) {
      snapshot.items.push(...bystanders);
      await this.addFates(client, snapshot, bystanders);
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
  private async operatorsObjects(client: Client): Promise<Snapshot> {
    const { plan, lister } = this;
    const operators = await findOperators(client, plan);
    const deployer = operators.find(({ deployedBy }) => deployedBy && deployedBy.deployer !== "helm")?.deployedBy;
    const ours = (plan.record.source !== "helm" && deployer) || helmRelease(plan.release);
    const read = (kind: ServedKind, object: KubeObject): Item => {
      const item = toItem(kind, object);
      this.options.onObject?.(item, object);
      return item;
    };
    const ofKinds = (
      await mapParallel(plan.kinds, width, ({ resource }) => lister.list(client, resource, read, false))
    ).flat();
    const items = this.staying([...ofKinds, ...(await this.carried(client, ofKinds))]);
    const snapshot: Snapshot = {
      items,
      operators,
      ours,
      peers: [],
      crds: new Map(),
      namespaces: new Map(),
      unseen: [],
      served: new Set(lister.served),
      operatorFinalizers: new Set(this.operatorFinalizers),
    };
    // Peers and fates decide nothing about the release's own objects, and most uninstalls meet no others.
    const others = items.filter(
      (item) => recordOfItem(plan, item) !== "deleted" || isClaimed(item, ours) || item.ownerReferences.length > 0,
    );
    if (others.length > 0 || (items.length > 0 && !operators.some(({ ready }) => ready))) {
      const found = await findPeers(client, plan, operators, ours);
      snapshot.operators = [...operators, ...found.operators];
      snapshot.peers = found.peers.filter((peer) => !this.isRemoved("apps", peer));
    }
    await this.addFates(client, snapshot, others);
    const beyond =
      plan.operators.some(({ namespaces }) => !namespaces) ||
      plan.kinds.some(({ resource }) =>
        deletedOfKind(plan.record, crdGroup, "CustomResourceDefinition").includes(resource),
      );
    if (plan.visible && beyond) this.search.unseen.add("other namespaces");
    return snapshot;
  }

  /** Objects of other kinds that bear one of the operator's finalizers. */
  private async carried(client: Client, ofKinds: Item[]): Promise<Item[]> {
    const { plan, operatorFinalizers: seen } = this;
    for (const item of ofKinds)
      if (kindOf(plan, item)?.role === "managed") for (const name of item.finalizers) seen.add(name);
    const carriers = plan.carriers.filter(({ resource }) => !plan.kinds.some((kind) => kind.resource === resource));
    const found = await mapParallel(carriers, width, async ({ resource, finalizers: prefixes, guessed }) => {
      const isOperators = finalizerTest(plan, seen, prefixes);
      const read = (kind: ServedKind, object: KubeObject): Item[] => {
        if (!object.metadata.finalizers) return [];
        const item = toItem(kind, object);
        // Helm deletes the release's own in any case, so there it is safe to take every finalizer for the operator's.
        const all = !guessed && !isLifeSupport(item) && recordOfItem(plan, item) === "deleted";
        const finalizers = all ? item.finalizers : item.finalizers.filter(isOperators);
        return finalizers.length > 0 ? [{ ...item, finalizers, references: [] }] : [];
      };
      const items = await this.lister.listIfAllowed(client, resource, read);
      if (!items) this.search.unseen.add(resource);
      return items ?? [];
    });
    return found.flat(2);
  }

  /** The record says whether an object's CRD or namespace goes, and the live one whether anything contradicts that. */
  private async addFates(client: Client, snapshot: Snapshot, items: Item[]): Promise<void> {
    const { record, visible } = this.plan;
    const add = (
      fates: Map<string, Fate>,
      names: string[],
      at: Endpoint,
      kind: string,
      unread: Fate,
    ): Promise<unknown> =>
      mapParallel(
        unique(names).filter((name) => !fates.has(name)),
        8,
        async (name) => {
          const group = groupOf(at);
          const deleted = recordedAs(record, group, { kind, name }) === "deleted";
          const judgeIt = (live?: KubeObject): Fate =>
            live ? fateOf(record, snapshot.ours, group, kind, live.metadata) : "stays";
          const asks = !visible && (deleted || record.source === "templates");
          const fate = asks
            ? await tolerate(client.find(pathOf(at, undefined, name), { accept: metadataAccept() }).then(judgeIt), 403)
            : undefined;
          fates.set(name, fate ?? (deleted ? unread : "stays"));
        },
      );
    const custom = items.filter(
      (item) =>
        kindOf(this.plan, item) ||
        recordedAs(record, crdGroup, { kind: "CustomResourceDefinition", name: item.resource }),
    );
    await add(
      snapshot.crds,
      custom.map(({ resource }) => resource),
      crds,
      "CustomResourceDefinition",
      "maybe",
    );
    await add(
      snapshot.namespaces,
      items.flatMap(({ namespace }) => namespace ?? []),
      namespaces,
      "Namespace",
      record.source === "templates" ? "maybe" : "goes",
    );
  }

  private staying(items: Item[]): Item[] {
    return this.options.removedEarlier
      ? items.filter((item) => !this.isRemoved(splitResource(item.resource).group, item))
      : items;
  }

  private isRemoved(group: string, object: ObjectName & { uid: string }): boolean {
    const { uids, records = [] } = this.options.removedEarlier ?? {};
    return uids?.has(object.uid) || records.some((record) => recordedAs(record, group, object) === "deleted");
  }
}
