import { mapParallel, unique } from "../../collections.ts";
import { tolerate } from "../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { crds, namespaces, pathOf } from "../../kube/paths.ts";
import { finalizerTest } from "../../model/finalizer.ts";
import { type Item, toItem } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { fateOf, helmRelease, type Owner, ownerOf, sameOwner } from "../../model/owner.ts";
import type { Fate, Plan } from "../../model/plan.ts";
import { kindOf, type Snapshot } from "../decide/snapshot.ts";
import { Lister } from "./lister.ts";
import { findOperators, findPeers } from "./operators.ts";

// Each list under way holds a page in memory.
const width = 3;

/** Reads from the cluster all that a drain's decisions are made from. */
export class Observer {
  private readonly lister: Lister;
  private readonly operatorFinalizers: Set<string>;

  constructor(
    private readonly plan: Plan,
    earlier?: Snapshot,
    private readonly onObject?: (item: Item, object: KubeObject) => void,
  ) {
    this.lister = new Lister(plan, earlier?.served);
    this.operatorFinalizers = new Set(earlier?.operatorFinalizers);
  }

  async look(client: Client): Promise<Snapshot> {
    const { plan, lister } = this;
    const operators = await findOperators(client, plan);
    const ours = operators.find(({ deployedBy }) => deployedBy)?.deployedBy ?? helmRelease(plan.release);
    const read = (kind: ServedKind, object: KubeObject): Item => {
      const item = toItem(kind, object, ours);
      this.onObject?.(item, object);
      return item;
    };
    const ofKinds = (
      await mapParallel(plan.kinds, width, ({ resource }) => lister.list(client, resource, read, false))
    ).flat();
    const items = [...ofKinds, ...(await this.carried(client, ofKinds, ours))];
    // Peers and fates decide nothing about the release's own objects, and most uninstalls meet no others.
    const others = items.filter(
      ({ deployedBy, keep, controller }) => !sameOwner(deployedBy, ours) || keep || controller,
    );
    const snapshot: Snapshot = {
      items,
      operators,
      ours,
      peers: [],
      crds: new Map(),
      namespaces: new Map(),
      served: new Set(lister.served),
      operatorFinalizers: new Set(this.operatorFinalizers),
    };
    if (others.length > 0) snapshot.peers = await findPeers(client, plan, operators);
    for (const { resource, crd } of plan.kinds) {
      if (!others.some((item) => item.resource === resource)) continue;
      const path = pathOf(crds, undefined, resource);
      const fate = plan.exact
        ? crd
        : await this.liveFate(client, path, "apiextensions.k8s.io", "CustomResourceDefinition", ours);
      snapshot.crds.set(resource, fate ?? (crd === "stays" ? crd : "maybe"));
    }
    await mapParallel(unique(others.flatMap(({ namespace }) => namespace ?? [])), 8, async (name) => {
      const fate = plan.exact
        ? plan.exact.namespaces.includes(name) && "goes"
        : await this.liveFate(client, pathOf(namespaces, undefined, name), "", "Namespace", ours);
      snapshot.namespaces.set(name, fate || "stays");
    });
    return snapshot;
  }

  /** The UIDs that exist among these kinds: the cheap question that waiting asks. */
  async present(client: Client, resources: string[]): Promise<Set<string>> {
    const uids = await mapParallel(resources, width, (resource) =>
      this.lister.list(client, resource, (_, { metadata }) => metadata.uid ?? "", true),
    );
    return new Set(uids.flat());
  }

  /** Objects of other kinds that bear one of the operator's finalizers. */
  private async carried(client: Client, ofKinds: Item[], ours: Owner): Promise<Item[]> {
    const { plan, operatorFinalizers: seen } = this;
    for (const item of ofKinds)
      if (kindOf(plan, item)?.role === "managed") for (const name of item.finalizers) seen.add(name);
    const found = await mapParallel(plan.carriers, width, ({ resource, finalizers: prefixes }) => {
      const isOperators = finalizerTest(plan, seen, prefixes);
      const read = (kind: ServedKind, object: KubeObject): Item[] => {
        const finalizers = object.metadata.finalizers?.filter(isOperators);
        return finalizers?.length ? [{ ...toItem(kind, object, ours), finalizers, references: [] }] : [];
      };
      return this.lister.list(client, resource, read, true);
    });
    return found.flat(2);
  }

  /** Nothing if we may not read it. */
  private async liveFate(
    client: Client,
    path: string,
    group: string,
    kind: string,
    ours: Owner,
  ): Promise<Fate | undefined> {
    if (this.plan.visible) return undefined;
    const fate = (found?: KubeObject): Fate =>
      found ? fateOf(ownerOf(group, kind, found.metadata), ours, found.metadata) : "stays";
    return tolerate(client.find(path, { accept: metadataAccept() }).then(fate), 403);
  }
}
