import { setTimeout as sleep } from "node:timers/promises";
import { mapParallel } from "../../../collections.ts";
import { isUsedByHand, pointersOf, pointingKinds } from "../../../diagnose/leftovers.ts";
import type { Client } from "../../../kube/client.ts";
import { pathOfItem } from "../../../kube/paths.ts";
import type { ReadFailure } from "../../../kube/read-failure.ts";
import { scan } from "../../../kube/scan.ts";
import { allKinds } from "../../../kube/served-kinds.ts";
import { type KubeObject, splitResource } from "../../../model/kube-object.ts";
import { groupOf } from "../../../model/manifest.ts";
import { attribute, finalizersAdded, type Knowledge, knowledgeBefore, type RunFacts } from "./attribution.ts";
import { type Sighting, toSighting } from "./sighting.ts";

/** What a run has in the cluster at one moment. */
export interface Look {
  made: Sighting[];
  /** Objects that are not the run's, each with only the finalizers that its operator has put there. */
  marked: Sighting[];
  doubtful: Sighting[];
  /** All the rest. */
  others: Sighting[];
  readFailures: ReadFailure[];
}

export function failuresAmong(
  { readFailures }: Pick<Look, "readFailures">,
  resources: ReadonlySet<string>,
): ReadFailure[] {
  const groups = [...resources].map((resource) => splitResource(resource).group);
  return readFailures.filter(({ what }) =>
    what.type === "api" ? groups.includes(groupOf(what)) : what.type === "resource" && resources.has(what.resource),
  );
}

/** The metadata of every object in the cluster. */
export async function seeAll(client: Client): Promise<{ seen: Sighting[]; readFailures: ReadFailure[] }> {
  const { kinds, readFailures } = await allKinds(client);
  const scanned = await scan(client, kinds, undefined, () => true);
  return { seen: scanned.found.map(toSighting), readFailures: [...readFailures, ...scanned.readFailures] };
}

const mostBlindLooks = 3;

/** Follows what one run makes, in every kind and namespace. */
export class Footprint {
  /** The run's objects that have had a finalizer, and the others that its operator gave one, by UID. */
  readonly finalized = new Map<string, Sighting>();
  /** The kinds of which the run has had an object. */
  readonly resources = new Set<string>();
  /** The field managers that were at work before the run. */
  private readonly oldManagers: ReadonlySet<string>;
  private current: Knowledge;
  private readonly pointers = new Map<string, string[]>();

  /** `prefixes` are those of the operator's finalizers that its API groups do not show. */
  constructor(
    readonly run: RunFacts,
    private readonly prefixes: string[],
  ) {
    this.current = knowledgeBefore(run);
    this.oldManagers = this.current.sharedManagers;
  }

  get knowledge(): Knowledge {
    return this.current;
  }

  async look(client: Client): Promise<Look> {
    const { seen, readFailures } = await seeAll(client);
    await mapParallel(seen, 8, async (one) => {
      one.pointsAt = await this.pointersOf(client, one);
    });
    const { doubtful, made: uids, ...knowledge } = attribute(seen, this.run, this.current);
    this.current = knowledge;
    const made = seen.filter(({ uid }) => uids.has(uid));
    for (const one of made) {
      const { creator = "" } = one;
      one.furnished =
        this.oldManagers.has(creator) && !knowledge.operatorManagers.has(creator) && !isUsedByHand(creator);
    }
    const others = seen.filter(({ uid }) => !uids.has(uid));
    const marked = others
      .map((one) => ({ ...one, finalizers: finalizersAdded(one, this.run, knowledge, this.prefixes) }))
      .filter(({ finalizers }) => finalizers.length > 0);
    for (const one of [...made, ...marked]) if (one.finalizers.length > 0) this.finalized.set(one.uid, one);
    for (const { resource } of made) this.resources.add(resource);
    return { made, marked, doubtful, others, readFailures };
  }

  /**
   * Looks until `isOver` or the deadline, and gives the last look. `quietMs` is for how long no object of the run has
   * come, gone, been deleted or had its finalizers changed.
   */
  async watch(
    { client, signal }: { client: Client; signal?: AbortSignal },
    deadline: number,
    isOver: (look: Look, quietMs: number) => boolean | Promise<boolean>,
  ): Promise<Look> {
    let [state, changedAt] = ["", Date.now()];
    for (let blindLooks = 0; ; ) {
      const startedAt = Date.now();
      const look = await this.look(client);
      const tookMs = Date.now() - startedAt;
      const now = [...look.made, ...look.marked].map((one) => [one.uid, one.terminating, one.finalizers].join());
      if (now.sort().join() !== state) [state, changedAt] = [now.join(), Date.now()];
      // A kind that cannot be listed seems empty, so nothing is concluded unless that lasts.
      blindLooks = failuresAmong(look, this.resources).length > 0 ? blindLooks + 1 : 0;
      const counts = blindLooks === 0 || blindLooks > mostBlindLooks;
      if ((counts && (await isOver(look, Math.max(0, startedAt - changedAt)))) || Date.now() >= deadline) return look;
      // A look lists every kind, so a busy API server gets as much rest as work.
      await sleep(Math.min(Math.max(700, tookMs), deadline - Date.now()), undefined, { signal });
    }
  }

  /** Metadata does not show this, so each such object that is new is read whole, once for each version. */
  private async pointersOf(client: Client, one: Sighting): Promise<string[] | undefined> {
    const isVolume = one.resource === "persistentvolumes";
    if (!isVolume && !pointingKinds.includes(one.resource)) return undefined;
    if (this.run.before.has(one.uid) || this.current.certain.has(one.uid)) return undefined;
    const version = `${one.uid} ${one.resourceVersion}`;
    if (!this.pointers.has(version)) {
      const whole = await client.find<KubeObject<{ claimRef?: { namespace: string } }>>(pathOfItem(one));
      const pointers = !whole ? [] : isVolume ? [whole.spec?.claimRef?.namespace] : pointersOf(one.listed.kind, whole);
      this.pointers.set(
        version,
        pointers.flatMap((pointer) => pointer?.split("/", 1) ?? []),
      );
    }
    return this.pointers.get(version);
  }
}
