import { mapParallel } from "../../collections.ts";
import { describeUnread } from "../../diagnose/messages.ts";
import type { Client } from "../../kube/client.ts";
import { Discovery, type ServedKind } from "../../kube/discovery.ts";
import { pathOf } from "../../kube/paths.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { type Holder, holderKindOf, type Item, toItem } from "../../model/item.ts";
import { type KubeObject, splitResource } from "../../model/kube-object.ts";
import type { Owner } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import { asInstalled, deletedCrds, deletedNamespaces, namespacesIn } from "../../model/record.ts";
import type { Memory } from "../decide/judge.ts";
import { kindOf, type Snapshot } from "../decide/snapshot.ts";
import { isClaimed, takenAlong } from "../decide/taken-along.ts";
import type { Judgement } from "../decide/verdict.ts";
import { listIfAllowed } from "./optional-list.ts";

const mostNamespaces = 4;

/** Finds the objects of other kinds that an uninstall would take along: by an owner, a CRD, a namespace or Helm's record. */
export class BystanderSearch {
  readonly unseen = new Set<string>();
  readonly #discovery = new Discovery();
  #kinds?: ServedKind[];
  /** Nothing stands for the whole cluster. */
  readonly #places = new Set<string | undefined>();
  readonly #fruitful = new Set<string>();

  constructor(
    private readonly plan: Plan,
    earlier?: Snapshot,
  ) {
    for (const { namespace } of [plan.release, ...plan.operators]) this.#places.add(namespace);
    for (const name of [...namespacesIn(plan.record), ...deletedNamespaces(plan.record)]) this.#places.add(name);
    for (const what of earlier?.unseen ?? []) this.unseen.add(what);
  }

  /** Notes where these objects' dependents can lie, and which other kinds there are among them. */
  follow(judgements: Judgement[]): void {
    for (const { item, verdict } of judgements) {
      if (!kindOf(this.plan, item)) this.#fruitful.add(item.resource);
      if (verdict === "keep" || verdict === "not-ours") continue;
      if (holderKindOf(item) === "namespace") this.#places.add(item.name);
      else if (item.namespace || !item.bystander) this.#places.add(item.namespace);
    }
  }

  /** Unless `thorough`, only the kinds that held something before are listed. */
  async find(client: Client, snapshot: Snapshot, departed: Memory["departed"], thorough: boolean): Promise<Item[]> {
    const { plan } = this;
    if (!thorough && this.#fruitful.size === 0) return [];
    this.#kinds ??= await this.#resolveKinds(client);
    const kinds = this.#kinds.filter(
      ({ resource }) =>
        (thorough || this.#fruitful.has(resource)) && !plan.kinds.some((kind) => kind.resource === resource),
    );
    const known = new Set(snapshot.items.map(({ uid }) => uid));
    const listed = new Map<string, Item>();
    const add = (items: Item[]): void => {
      for (const item of items) if (!known.has(item.uid)) listed.set(item.uid, item);
    };
    const done = new Set<string | undefined>();
    const opened = new Set(plan.kinds.map(({ resource }) => resource));
    const contents: Item[] = [];
    for (;;) {
      const fresh = [...this.#places].filter((place) => !done.has(place) && !done.has(undefined));
      const first = done.size === 0;
      for (const place of fresh) done.add(place);
      const wanted = kinds.filter(({ namespaced }) => (namespaced ? fresh.length > 0 : first));
      add((await mapParallel(wanted, 8, (kind) => this.#list(client, kind, fresh, snapshot.ours))).flat());

      const found = takenAlong(plan, snapshot, [...listed.values()], departed, contents);
      const namesOf = (holder: Holder): string[] =>
        found.filter((item) => holderKindOf(item) === holder).map(({ name }) => name);
      for (const name of namesOf("namespace")) this.#places.add(name);
      const closed = [...namesOf("crd"), ...deletedCrds(plan.record)].filter((resource) => !opened.has(resource));
      for (const resource of closed) {
        opened.add(resource);
        const kind = await this.#discovery.resolve(client, resource);
        const objects = kind ? await this.#list(client, kind, [undefined]) : [];
        add(objects);
        contents.push(...objects.filter(({ uid }) => !known.has(uid)));
      }
      if (closed.length === 0 && (done.has(undefined) || done.size === this.#places.size)) return found;
    }
  }

  async #resolveKinds(client: Client): Promise<ServedKind[]> {
    const { related, unlisted = [] } = this.plan;
    for (const resource of unlisted) {
      const { group } = splitResource(resource);
      if (group === "*" || (await this.#discovery.versions(client, group)).length > 0) this.unseen.add(resource);
    }
    if (related)
      return (await mapParallel(related, 8, (resource) => this.#discovery.resolve(client, resource))).flatMap(
        (kind) => kind ?? [],
      );
    const { kinds, readFailures } = await allKinds(client);
    for (const { what } of readFailures) this.unseen.add(describeUnread(what));
    return kinds;
  }

  /** With `ours`, only what has an owner or a claim on it is kept, since a cluster has many objects. */
  async #list(client: Client, kind: ServedKind, namespaces: (string | undefined)[], ours?: Owner): Promise<Item[]> {
    const { visible } = this.plan;
    const everywhere = !kind.namespaced || namespaces.includes(undefined);
    const read = (object: KubeObject): Item[] => {
      if (!everywhere && !namespaces.includes(object.metadata.namespace)) return [];
      const { finalizers = [] } = object.metadata;
      const item = toItem(kind, { ...object, metadata: { ...object.metadata, managedFields: undefined } });
      return !ours || item.ownerReferences.length > 0 || isClaimed(item, ours)
        ? [{ ...asInstalled(this.plan.record, item), finalizers, labels: {}, references: [], bystander: true }]
        : [];
    };
    const listIn = async (places: (string | undefined)[]): Promise<Item[] | undefined> => {
      const lists = await mapParallel(places, 1, (place) =>
        listIfAllowed(client, pathOf(kind, place), read, { metadataOnly: true }),
      );
      if (lists.every((list) => !list) && lists.length > 0) return undefined;
      if (lists.includes(undefined)) this.unseen.add(kind.resource);
      return lists.flatMap((list) => list?.flat() ?? []);
    };
    // A cluster-scoped object has no namespaced owner, so who sees only some namespaces misses nothing there.
    if (visible && ours) {
      const found = kind.namespaced
        ? await listIn(visible.filter((place) => everywhere || namespaces.includes(place)))
        : [];
      if (!found) this.unseen.add(kind.resource);
      return found ?? [];
    }
    const wide = everywhere || namespaces.length > mostNamespaces ? await listIn([undefined]) : undefined;
    const found = wide ?? (kind.namespaced ? await listIn(namespaces.filter(Boolean)) : undefined);
    if (!found || (everywhere && !wide)) this.unseen.add(kind.resource);
    return found ?? [];
  }
}
