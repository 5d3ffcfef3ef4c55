// Removes each finalizer as soon as its object is deleted, 16 at a time, so that the drain is what is measured.
import { createInterface } from "node:readline";
import { api, metadataOnly, open } from "./api.mjs";

process.on("SIGTERM", () => process.exit(0));
const waiting = new Set();
let busy = 0;

async function work() {
  busy++;
  for (const name of waiting) {
    waiting.delete(name);
    await api(
      "PATCH",
      `/${name}`,
      { "content-type": "application/merge-patch+json" },
      { metadata: { finalizers: null } },
    ).catch(() => {});
  }
  busy--;
}

for (;;) {
  for await (const line of createInterface({
    input: await open("GET", "?watch=1", metadataOnly("PartialObjectMetadata")),
  })) {
    const { type, object } = JSON.parse(line);
    if (type === "DELETED" || !object.metadata.deletionTimestamp) continue;
    waiting.add(object.metadata.name);
    if (busy < 16) work();
  }
}
