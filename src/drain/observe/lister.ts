import { setTimeout as sleep } from "node:timers/promises";
import { mapParallel } from "../../collections.ts";
import { Failure } from "../../failure.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { crdExists, Discovery, type ServedKind } from "../../kube/discovery.ts";
import { pathOf } from "../../kube/paths.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import type { Plan } from "../../model/plan.ts";
import { kubectlCommand } from "../../printed-commands.ts";
import { listIfAllowed } from "./optional-list.ts";

/** Lists a plan's kinds. One whose CRD is absent has no objects; a list that fails is an error, never an empty list. */
export class Lister {
  readonly #discovery = new Discovery();
  /** The kinds that were served at some time. One that vanishes may only be late in discovery. */
  readonly served: Set<string>;

  constructor(
    private readonly plan: Pick<Plan, "kinds" | "visible" | "rights">,
    servedEarlier: Iterable<string> = [],
  ) {
    this.served = new Set(servedEarlier);
  }

  async list<R>(
    client: Client,
    resource: string,
    read: (kind: ServedKind, object: KubeObject) => R,
    metadataOnly: boolean,
    within?: (string | undefined)[],
  ): Promise<R[]> {
    const { plan } = this;
    const planned = plan.kinds.find((kind) => kind.resource === resource);
    for (let attempt = 0; attempt < 6; attempt++) {
      const kind = await this.#discovery.resolve(client, resource, planned?.storedVersion);
      if (kind) {
        this.served.add(resource);
        const listing = mapParallel(within ?? this.#placesOf(kind), 1, (namespace) =>
          client.list(pathOf(kind, namespace), (object: KubeObject) => read(kind, object), { metadataOnly }),
        );
        // A 404 may only mean that this version is no longer served.
        const lists = await tolerate(listing, 404);
        if (lists) return lists.flat();
      } else if (!planned || !(await this.#mayExist(client, resource, attempt))) return [];
      this.#discovery.forget();
      await sleep(100 * 2 ** attempt);
    }
    throw new Failure(
      `${resource} exists, but no version of it can be listed`,
      `Look at: ${kubectlCommand("get", "crd", resource, "-o", "yaml")}`,
    );
  }

  /** The metadata of a kind that the drain can do without. Nothing if it may not be listed. */
  async listIfAllowed<R>(
    client: Client,
    resource: string,
    read: (kind: ServedKind, object: KubeObject) => R,
  ): Promise<R[] | undefined> {
    const kind = await this.#discovery.resolve(client, resource);
    if (!kind) return [];
    const lists = await mapParallel(this.#placesOf(kind), 1, (namespace) =>
      listIfAllowed(client, pathOf(kind, namespace), (object: KubeObject) => read(kind, object), {
        metadataOnly: true,
      }),
    );
    return lists.includes(undefined) ? undefined : (lists as R[][]).flat();
  }

  #placesOf({ namespaced, resource }: ServedKind): (string | undefined)[] {
    const { visible, rights } = this.plan;
    return rights?.list[resource] ?? (visible ? (namespaced ? visible : []) : [undefined]);
  }

  async #mayExist(client: Client, resource: string, attempt: number): Promise<boolean> {
    const exists = crdExists(client, resource, this.plan.visible !== undefined);
    return (await tolerate(exists, 403)) ?? (this.served.has(resource) && attempt < 4);
  }
}
