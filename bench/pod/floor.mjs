// The floor: 16 parallel deletes with no checks, then a poll.
import { setTimeout as sleep } from "node:timers/promises";
import { api, inParallel, metadataOnly } from "./api.mjs";

const list = async (query) =>
  JSON.parse(await api("GET", query, metadataOnly("PartialObjectMetadataList"))).items ?? [];

await inParallel(await list(""), ({ metadata }) => api("DELETE", `/${metadata.name}`));
while ((await list("?limit=1")).length > 0) await sleep(100);
