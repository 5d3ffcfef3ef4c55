import { distinct, groupBy, mapParallel } from "../../collections.ts";
import { type Evidence, essenceOf, evidenceOn, failingConditions, type Unreadable } from "../../diagnose/evidence.ts";
import { messageOf } from "../../failure.ts";
import type { Client } from "../../kube/client.ts";
import { events, pathOf } from "../../kube/paths.ts";
import type { Item } from "../../model/item.ts";
import { type Condition, type KubeObject, splitResource } from "../../model/kube-object.ts";
import { placesToList } from "./reach.ts";

/** By UID. */
type Gathered = Map<string, Evidence[]>;

/** Each takes two requests, but a list of its kind could be far larger than that. */
const mostReadSingly = 25;

/** What these objects say of themselves, and the warnings about them. Many take a list for each kind, and one more. */
export async function evidenceOnAll(client: Client, items: Item[]): Promise<Gathered> {
  if (items.length <= mostReadSingly)
    return new Map(await mapParallel(items, 8, async (item) => [item.uid, await evidenceOn(client, item)] as const));
  // These two have no status, and no list should fetch their content for nothing.
  const withStatus = items.filter(({ resource }) => resource !== "secrets" && resource !== "configmaps");
  const byKind = [...groupBy(withStatus, ({ resource }) => resource).values()];
  const [warnings, statuses] = await Promise.all([
    orUnreadable("events", items, warningsOn(client, items)),
    mapParallel(byKind, 8, (ofKind) => orUnreadable("status", ofKind, conditionsOf(client, ofKind))),
  ]);
  const conditions = new Map(statuses.flatMap((ofKind) => [...ofKind]));
  return new Map(items.map(({ uid }) => [uid, [...(conditions.get(uid) ?? []), ...(warnings.get(uid) ?? [])]]));
}

function orUnreadable(what: Unreadable, items: Item[], reading: Promise<Gathered>): Promise<Gathered> {
  return reading.catch(
    (error: unknown) =>
      new Map(items.map(({ uid }) => [uid, [{ type: "unreadable", what, message: messageOf(error) }]])),
  );
}

async function conditionsOf(client: Client, ofKind: Item[]): Promise<Gathered> {
  const [{ apiVersion, resource, name }] = ofKind as [Item];
  const wanted = new Set<string | undefined>(ofKind.map(({ uid }) => uid));
  const [place] = placesToList(
    ofKind.map(({ namespace }) => namespace),
    1,
  );
  const found = await client.list(
    pathOf({ apiVersion, plural: splitResource(resource).plural }, place),
    (object: KubeObject): [string, Evidence[]][] =>
      wanted.has(object.metadata.uid) ? [[object.metadata.uid ?? "", failingConditions(object)]] : [],
    { once: true, query: ofKind.length === 1 ? { fieldSelector: `metadata.name=${name}` } : {} },
  );
  return new Map(found.flat());
}

async function warningsOn(client: Client, items: Item[]): Promise<Gathered> {
  const wanted = new Set(items.map(({ uid }) => uid));
  const read = (event: Condition & { involvedObject: { uid?: string } }): { uid: string; event: Condition }[] => {
    const { uid = "" } = event.involvedObject;
    return wanted.has(uid) ? [{ uid, event: essenceOf(event) }] : [];
  };
  const lists = await mapParallel(placesToList(items.map(({ namespace }) => namespace ?? "default")), 4, (place) =>
    client.list(pathOf(events, place), read, { query: { fieldSelector: "type=Warning" }, once: true }),
  );
  return new Map(
    [...groupBy(lists.flat(2), ({ uid }) => uid)].map(([uid, all]) => [
      uid,
      distinct(all.map(({ event }): Evidence => ({ type: "event", event }))).slice(-3),
    ]),
  );
}
