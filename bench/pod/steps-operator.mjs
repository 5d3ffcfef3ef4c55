// Finalizes the objects of all steps, one after another, and takes a moment for each.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { api, metadataOnly, open } from "./api.mjs";
import { pathOf, steps } from "./steps.mjs";

process.on("SIGTERM", () => process.exit(0));
let queue = Promise.resolve();

async function finalize(path) {
  await sleep(20);
  await api("PATCH", path, { "content-type": "application/merge-patch+json" }, { metadata: { finalizers: null } });
}

async function watch(path) {
  for (; ; await sleep(1000)) {
    const input = await open("GET", `${path}?watch=1`, metadataOnly("PartialObjectMetadata"));
    if (input.statusCode !== 200) input.resume();
    else
      for await (const line of createInterface({ input })) {
        const { type, object } = JSON.parse(line);
        if (type !== "DELETED" && object.metadata.deletionTimestamp)
          queue = queue.then(() => finalize(`${path}/${object.metadata.name}`)).catch(() => {});
      }
  }
}

await Promise.all(steps.map(pathOf).map(watch));
