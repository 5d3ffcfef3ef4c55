import { mapParallel, unique } from "../../collections.ts";
import { tolerate } from "../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../kube/client.ts";
import { crds, type Endpoint, namespaces, pathOf } from "../../kube/paths.ts";
import type { Item } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import type { Plan } from "../../model/plan.ts";
import { deletedCrds, type Fate, fateOf, recordedAs } from "../../model/record.ts";
import { kindOf, type Snapshot } from "../decide/snapshot.ts";

/** Notes whether these objects' CRDs and namespaces go. The record says so, and the live one may contradict it. */
export async function addFates(client: Client, plan: Plan, snapshot: Snapshot, items: Item[]): Promise<void> {
  const { record, visible } = plan;
  const fateAt = async (at: Endpoint, kind: string, name: string, ifUnread: Fate): Promise<Fate> => {
    const group = groupOf(at);
    const deleted = recordedAs(record, group, { kind, name }) === "deleted";
    const ofLive = (live?: KubeObject): Fate =>
      live ? fateOf(record, snapshot.ours, group, kind, live.metadata) : "stays";
    const asks = !visible && (deleted || record.source === "templates");
    const reading = asks && client.find(pathOf(at, undefined, name), { accept: metadataAccept() }).then(ofLive);
    return (reading ? await tolerate(reading, 403) : undefined) ?? (deleted ? ifUnread : "stays");
  };
  const unknown = (fates: Map<string, Fate>, names: string[]): string[] =>
    unique(names).filter((name) => !fates.has(name));

  const going = deletedCrds(record);
  const resources = items.flatMap((item) => (kindOf(plan, item) || going.includes(item.resource) ? item.resource : []));
  await mapParallel(unknown(snapshot.crds, resources), 8, async (name) =>
    snapshot.crds.set(name, await fateAt(crds, "CustomResourceDefinition", name, "maybe")),
  );
  const homes = items.flatMap(({ namespace }) => namespace ?? []);
  await mapParallel(unknown(snapshot.namespaces, homes), 8, async (name) =>
    snapshot.namespaces.set(
      name,
      await fateAt(namespaces, "Namespace", name, record.source === "helm" ? "goes" : "maybe"),
    ),
  );
}
