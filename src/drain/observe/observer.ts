import { mapParallel, unique } from "../../collections.ts";
import { tolerate } from "../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { crds, namespaces, pathOf } from "../../kube/paths.ts";
import { finalizerTest } from "../../model/finalizer.ts";
import { type Item, toItem } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { fateOf, markOf, releaseMark } from "../../model/owner.ts";
import type { Fate, Plan } from "../../model/plan.ts";
import { kindOf, type Snapshot } from "../decide/snapshot.ts";
import type { Lister } from "./lister.ts";
import { findOperators, findPeers } from "./operators.ts";

// Each list under way holds a page in memory.
const width = 3;

/** Reads from the cluster all that a drain's decisions are made from. */
export class Observer {
  private readonly finalizersSeen = new Set<string>();

  constructor(
    private readonly client: Client,
    private readonly plan: Plan,
    private readonly lister: Lister,
    private readonly onObject?: (item: Item, object: KubeObject) => void,
  ) {}

  async look(): Promise<Snapshot> {
    const { client, plan, lister } = this;
    const operators = await findOperators(client, plan);
    const ourMark = operators.find(({ mark }) => mark)?.mark ?? releaseMark(plan.release);
    const read = (kind: ServedKind, object: KubeObject): Item => {
      const item = toItem(kind, object, ourMark);
      this.onObject?.(item, object);
      return item;
    };
    const ofKinds = (await mapParallel(plan.kinds, width, ({ resource }) => lister.list(resource, read, false))).flat();
    const items = [...ofKinds, ...(await this.carried(ofKinds, ourMark))];
    // Peers and fates decide nothing about the release's own objects, and most uninstalls meet no others.
    const others = items.filter(({ mark, keep, controller }) => mark !== ourMark || keep || controller);
    const snapshot: Snapshot = { items, operators, ourMark, peers: [], crds: new Map(), namespaces: new Map() };
    if (others.length > 0) snapshot.peers = await findPeers(client, plan, operators);
    for (const { resource, crd } of plan.kinds) {
      if (!others.some((item) => item.resource === resource)) continue;
      const path = pathOf(crds, undefined, resource);
      const fate = plan.exact
        ? crd
        : await this.liveFate(path, "apiextensions.k8s.io", "CustomResourceDefinition", ourMark);
      snapshot.crds.set(resource, fate ?? (crd === "stays" ? crd : "maybe"));
    }
    await mapParallel(unique(others.flatMap(({ namespace }) => namespace ?? [])), 8, async (name) => {
      const fate = plan.exact
        ? plan.exact.namespaces.includes(name) && "goes"
        : await this.liveFate(pathOf(namespaces, undefined, name), "", "Namespace", ourMark);
      snapshot.namespaces.set(name, fate || "stays");
    });
    return snapshot;
  }

  /** The UIDs that exist among these kinds: the cheap question that waiting asks. */
  async present(resources: string[]): Promise<Set<string>> {
    const uids = await mapParallel(resources, width, (resource) =>
      this.lister.list(resource, (_, { metadata }) => metadata.uid ?? "", true),
    );
    return new Set(uids.flat());
  }

  /** Objects of other kinds that bear one of the operator's finalizers. */
  private async carried(ofKinds: Item[], ourMark: string): Promise<Item[]> {
    const { plan, finalizersSeen: seen } = this;
    for (const item of ofKinds)
      if (kindOf(plan, item)?.role === "managed") for (const name of item.finalizers) seen.add(name);
    const found = await mapParallel(plan.carriers, width, ({ resource, finalizers: prefixes }) => {
      const isOperators = finalizerTest(plan, seen, prefixes);
      const read = (kind: ServedKind, object: KubeObject): Item[] => {
        const finalizers = object.metadata.finalizers?.filter(isOperators);
        return finalizers?.length ? [{ ...toItem(kind, object, ourMark), finalizers, references: [] }] : [];
      };
      return this.lister.list(resource, read, true);
    });
    return found.flat(2);
  }

  /** Nothing if we may not read it. */
  private async liveFate(path: string, group: string, kind: string, ourMark: string): Promise<Fate | undefined> {
    if (this.plan.visible) return undefined;
    const fate = (found?: KubeObject): Fate =>
      found ? fateOf(markOf(group, kind, found.metadata), ourMark, found.metadata) : "stays";
    return tolerate(this.client.find(path, { accept: metadataAccept() }).then(fate), 403);
  }
}
