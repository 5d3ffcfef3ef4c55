import { setTimeout as sleep } from "node:timers/promises";
import { mapParallel, unique } from "../collections.ts";
import { Failure } from "../failure.ts";
import { type Client, hasStatus, metadataAccept } from "../kube/client.ts";
import { Discovery, type ServedKind } from "../kube/discovery.ts";
import { type KubeObject, splitResource } from "../kube/objects.ts";
import { crds, namespaces, pathOf } from "../kube/paths.ts";
import { domainOf } from "./finalizers.ts";
import { type Item, toItem } from "./item.ts";
import { fateOf, markOf, releaseMark } from "./marks.ts";
import { findOperators, findPeers } from "./operators.ts";
import type { Fate, Plan } from "./plan.ts";
import { kindOf, type World } from "./world.ts";

// Each list under way holds a page in memory.
const width = 3;

/** Reads the cluster. A list that fails is an error, never an empty list. */
export class Survey {
  private readonly discovery: Discovery;
  private readonly served = new Map<string, ServedKind>();
  private readonly finalizersSeen = new Set<string>();

  constructor(
    private readonly client: Client,
    private readonly plan: Plan,
    private readonly onObject?: (item: Item, object: KubeObject) => void,
  ) {
    this.discovery = new Discovery(client);
  }

  async look(): Promise<World> {
    const { client, plan } = this;
    const operators = await findOperators(client, plan);
    const ourMark = operators.find(({ mark }) => mark)?.mark ?? releaseMark(plan.release);
    const read = (kind: ServedKind, object: KubeObject): Item => {
      const item = toItem(kind, object, ourMark);
      this.onObject?.(item, object);
      return item;
    };
    const ofKinds = (await mapParallel(plan.kinds, width, ({ resource }) => this.list(resource, read, false))).flat();
    const items = [...ofKinds, ...(await this.carried(ofKinds, ourMark))];
    // Peers and fates decide nothing about the release's own objects, and most uninstalls meet no others.
    const others = items.filter(({ mark, keep, controller }) => mark !== ourMark || keep || controller);
    const world: World = { items, operators, ourMark, peers: [], crds: new Map(), namespaces: new Map() };
    if (others.length > 0) world.peers = await findPeers(client, plan, operators);
    for (const { resource, crd } of plan.kinds.filter((kind) =>
      others.some((item) => item.resource === kind.resource),
    )) {
      const fate = plan.exact
        ? crd
        : await this.liveFate(
            pathOf(crds, undefined, resource),
            "apiextensions.k8s.io",
            "CustomResourceDefinition",
            ourMark,
          );
      world.crds.set(resource, fate ?? (crd === "stays" ? crd : "maybe"));
    }
    await mapParallel(unique(others.flatMap(({ namespace }) => namespace ?? [])), 8, async (name) => {
      if (plan.exact) world.namespaces.set(name, plan.exact.namespaces.includes(name) ? "goes" : "stays");
      else
        world.namespaces.set(
          name,
          (await this.liveFate(pathOf(namespaces, undefined, name), "", "Namespace", ourMark)) ?? "stays",
        );
    });
    return world;
  }

  /** The UIDs that exist among these kinds: the cheap question that waiting asks. */
  async present(resources: string[]): Promise<Set<string>> {
    const uids = await mapParallel(resources, width, (resource) =>
      this.list(resource, (_, { metadata }) => metadata.uid ?? "", true),
    );
    return new Set(uids.flat());
  }

  pathTo({ resource, namespace, name }: Item): string {
    return pathOf(this.served.get(resource) as ServedKind, namespace, name);
  }

  /** Objects of other kinds that bear one of the operator's finalizers. */
  private async carried(ofKinds: Item[], ourMark: string): Promise<Item[]> {
    const managed = this.plan.kinds.filter(({ role }) => role === "managed");
    const domains = managed.map(({ resource }) => domainOf(splitResource(resource).group));
    const seen = this.finalizersSeen;
    for (const item of ofKinds)
      if (kindOf(this.plan, item)?.role === "managed") for (const name of item.finalizers) seen.add(name);
    const found = await mapParallel(this.plan.carriers, width, ({ resource, finalizers: prefixes = [] }) => {
      const isOperators = (name: string): boolean =>
        seen.has(name) || domains.includes(domainOf(name)) || prefixes.some((prefix) => name.startsWith(prefix));
      const read = (kind: ServedKind, object: KubeObject): Item[] => {
        const finalizers = object.metadata.finalizers?.filter(isOperators) ?? [];
        return finalizers.length > 0 ? [{ ...toItem(kind, object, ourMark), finalizers, references: [] }] : [];
      };
      return this.list(resource, read, true);
    });
    return found.flat(2);
  }

  private async list<R>(
    resource: string,
    read: (kind: ServedKind, object: KubeObject) => R,
    metadataOnly: boolean,
  ): Promise<R[]> {
    const planned = this.plan.kinds.find((kind) => kind.resource === resource);
    for (let attempt = 0; attempt < 6; attempt++) {
      const kind = await this.discovery.resolve(resource, planned?.storedVersion);
      if (!kind && !(planned && (await this.mayExist(resource, attempt)))) return [];
      try {
        if (kind) {
          this.served.set(resource, kind);
          const places = this.plan.visible ? (kind.namespaced ? this.plan.visible : []) : [undefined];
          const lists = await mapParallel(places, 1, (namespace) =>
            this.client.list(pathOf(kind, namespace), (object: KubeObject) => read(kind, object), { metadataOnly }),
          );
          return lists.flat();
        }
      } catch (error) {
        // A 404 may only mean that this version is no longer served.
        if (!hasStatus(error, 404)) throw error;
      }
      this.discovery.forget();
      await sleep(100 * 2 ** attempt);
    }
    throw new Failure(
      `${resource} exists, but no version of it can be listed`,
      `Look at: kubectl get crd ${resource} -o yaml`,
    );
  }

  /** Discovery lags behind the CRDs, most of all while the API server starts. */
  private async mayExist(resource: string, attempt: number): Promise<boolean> {
    try {
      const once = this.plan.visible !== undefined;
      return (
        (await this.client.find(pathOf(crds, undefined, resource), { accept: metadataAccept(), once })) !== undefined
      );
    } catch (error) {
      if (hasStatus(error, 403)) return this.served.has(resource) && attempt < 4;
      throw error;
    }
  }

  /** Nothing if we may not read it. */
  private async liveFate(path: string, group: string, kind: string, ourMark: string): Promise<Fate | undefined> {
    if (this.plan.visible) return undefined;
    try {
      const found = await this.client.find(path, { accept: metadataAccept() });
      return found ? fateOf(markOf(group, kind, found.metadata), ourMark, found.metadata) : "stays";
    } catch (error) {
      if (hasStatus(error, 403)) return undefined;
      throw error;
    }
  }
}
