import { mapParallel } from "../../collections.ts";
import { Failure } from "../../failure.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { crdExists, Discovery, type ServedKind } from "../../kube/discovery.ts";
import { pathOf } from "../../kube/paths.ts";
import type { Item } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import type { Plan } from "../../model/plan.ts";
import { sleep } from "../../sleep.ts";

/** Lists a plan's kinds. One whose CRD is absent has no objects; a list that fails is an error, never an empty list. */
export class Lister {
  private readonly discovery: Discovery;
  private readonly served = new Map<string, ServedKind>();

  constructor(
    private readonly client: Client,
    private readonly plan: Pick<Plan, "kinds" | "visible">,
  ) {
    this.discovery = new Discovery(client);
  }

  async list<R>(
    resource: string,
    read: (kind: ServedKind, object: KubeObject) => R,
    metadataOnly: boolean,
  ): Promise<R[]> {
    const { client, plan } = this;
    const planned = plan.kinds.find((kind) => kind.resource === resource);
    for (let attempt = 0; attempt < 6; attempt++) {
      const kind = await this.discovery.resolve(resource, planned?.storedVersion);
      if (kind) {
        this.served.set(resource, kind);
        const places = plan.visible ? (kind.namespaced ? plan.visible : []) : [undefined];
        const listing = mapParallel(places, 1, (namespace) =>
          client.list(pathOf(kind, namespace), (object: KubeObject) => read(kind, object), { metadataOnly }),
        );
        // A 404 may only mean that this version is no longer served.
        const lists = await tolerate(listing, 404);
        if (lists) return lists.flat();
      } else if (!planned || !(await this.mayExist(resource, attempt))) return [];
      this.discovery.forget();
      await sleep(100 * 2 ** attempt);
    }
    throw new Failure(
      `${resource} exists, but no version of it can be listed`,
      `Look at: kubectl get crd ${resource} -o yaml`,
    );
  }

  /** Of an object that was listed. */
  pathTo({ resource, namespace, name }: Item): string {
    return pathOf(this.served.get(resource) as ServedKind, namespace, name);
  }

  private async mayExist(resource: string, attempt: number): Promise<boolean> {
    const exists = crdExists(this.client, resource, this.plan.visible !== undefined);
    return (await tolerate(exists, 403)) ?? (this.served.has(resource) && attempt < 4);
  }
}
