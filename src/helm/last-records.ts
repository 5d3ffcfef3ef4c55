import * as z from "zod";
import { uniqueBy } from "../collections.ts";
import { Failure } from "../failure.ts";
import type { Client } from "../kube/client.ts";
import { endpoint, pathOf } from "../kube/paths.ts";
import type { KubeObject } from "../model/kube-object.ts";
import type { ReleaseName } from "../model/plan.ts";
import { fullNameOf } from "../model/plan.ts";
import { helmCommand } from "../printed-commands.ts";
import { type RecordHolder, releaseIn } from "./record-encoding.ts";
import { recordResource } from "./records.ts";
import { listReleases, readRelease, type StoredRelease } from "./releases.ts";

/** The record of a release's last revision. `namespace` is where it lies. */
export interface LastRecord extends ReleaseName {
  /** Its Secret or ConfigMap. Absent if it lies outside the cluster, where only Helm can read it. */
  path?: string;
}

/** One for each release, whatever its status. Without a namespace, those of the whole cluster. */
export async function listLastRecords(client: Client, namespace: string | undefined): Promise<LastRecord[]> {
  const resource = recordResource();
  if (!resource)
    return (await listReleases(namespace, { uninstalled: true })).map((one) => ({
      ...one,
      namespace: namespace ?? one.namespace,
    }));
  const at = endpoint("v1", resource);
  const all = await client.list(
    pathOf(at, namespace),
    ({ metadata: { name, namespace = "", labels = {} } }: KubeObject) =>
      labels.name && Number(labels.version)
        ? [{ name: labels.name, namespace, revision: Number(labels.version), path: pathOf(at, namespace, name) }]
        : [],
    { metadataOnly: true, once: true, query: { labelSelector: "owner=helm" } },
  );
  const rising = all.flat().sort((one, other) => one.revision - other.revision);
  return uniqueBy(rising, fullNameOf);
}

const files = z.array(z.object({ name: z.string(), data: z.string().nullish() })).nullish();
const recordSchema = z.object({
  version: z.number(),
  namespace: z.string().optional(),
  info: z.object({ status: z.string(), first_deployed: z.string() }),
  chart: z.object({
    metadata: z.object({ name: z.string() }),
    templates: files,
    files,
    values: z.unknown().optional(),
  }),
  config: z.unknown().optional(),
  manifest: z.string().optional(),
  hooks: z.array(z.object({ path: z.string().optional(), manifest: z.string().optional() })).nullish(),
});

/** What `readRelease` gives, without its two Helm processes. A test holds the two against each other. */
export async function readLastRecord(
  client: Client,
  { name, namespace, path }: LastRecord,
  wanted: string[],
): Promise<StoredRelease | undefined> {
  if (!path) return readRelease({ name, namespace }, wanted);
  const holder = await client.find<RecordHolder>(path);
  if (!holder) return undefined;
  const record = await releaseIn(holder)
    .then(recordSchema.parse)
    .catch(() => {
      throw new Failure(
        `the release's Helm record, ${holder.kind} ${namespace}/${holder.metadata.name}, is damaged or of an unknown format`,
        `See what Helm makes of it: ${helmCommand("history", name, "-n", namespace)}`,
      );
    });
  const { info, chart } = record;
  const documents = (parts: [source: string, text: string][]): string =>
    parts.map(([source, text]) => `\n---\n# Source: ${source}\n${text}`).join("");
  const crds = (chart.files ?? []).filter((file) => /^crds\/.*\.(ya?ml|json)$/i.test(file.name));
  const all = [...(chart.templates ?? []), ...(chart.files ?? [])];
  return {
    name,
    namespace,
    status: info.status,
    revision: record.version,
    firstDeployed: Math.floor(Date.parse(info.first_deployed) / 1000) * 1000,
    targetNamespace: record.namespace || namespace,
    text:
      (record.manifest ?? "") + documents((record.hooks ?? []).map(({ path = "", manifest = "" }) => [path, manifest])),
    crds: documents(crds.map((file) => [`${chart.metadata.name}/${file.name}`, textOf(file.data)])),
    files: wanted.map((file) => textOf(all.find((other) => other.name === file)?.data)),
    values: coalesced(chart.values ?? {}, record.config ?? {}),
    readAt: Date.now(),
  };
}

function textOf(base64: string | null | undefined): string {
  return Buffer.from(base64 ?? "", "base64").toString();
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The user's values over the chart's, of which a null removes one. */
function coalesced(defaults: unknown, given: unknown): unknown {
  if (!isMap(defaults) || !isMap(given)) return given;
  return Object.fromEntries(
    Object.entries({ ...defaults, ...given }).flatMap(([key, value]) => {
      if (!Object.hasOwn(given, key) || !Object.hasOwn(defaults, key)) return [[key, value]];
      return value === null ? [] : [[key, coalesced(defaults[key], value)]];
    }),
  );
}
