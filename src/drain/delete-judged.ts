import { tolerate } from "../kube/api-error.ts";
import { type Client, metadataAccept } from "../kube/client.ts";
import { pathOfItem } from "../kube/paths.ts";
import { remove } from "../kube/removal.ts";
import { type Item, toItem } from "../model/item.ts";

/** All that a verdict rests on, and that can change while an object lives. */
function groundsOf({ uid, keep, deployedBy, hook, labels, ownerReferences }: Item): string {
  return JSON.stringify([uid, keep, deployedBy, hook, labels, ownerReferences]);
}

/** Deletes an object, unless it has `changed` in a way that could change its verdict. */
export async function deleteJudged(
  client: Client,
  item: Item,
  orphan: boolean | undefined,
): Promise<"deleted" | "gone" | "changed"> {
  const path = pathOfItem(item);
  if (await remove(client, path, item.uid, { resourceVersion: item.resourceVersion, orphan })) return "deleted";
  const reading = client.find(path, { accept: metadataAccept() }).then((found) => found ?? ("gone" as const));
  // Who may only list it sees it anew in the next look.
  const live = (await tolerate(reading, 403)) ?? "changed";
  if (typeof live === "string") return live;
  if (groundsOf(toItem(item, live)) !== groundsOf(item)) return "changed";
  // Its operator may write its status faster than a version can be read and sent back.
  return (await remove(client, path, item.uid, { orphan })) ? "deleted" : "gone";
}
