import { mapParallel } from "../../collections.ts";
import { Failure } from "../../failure.ts";
import { choiceFiles } from "../../guard/stored-choices.ts";
import { type LastRecord, listLastRecords, readLastRecord } from "../../helm/last-records.ts";
import type { StoredRelease } from "../../helm/releases.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { noSuchRelease, onlyRecordOf } from "../drain/target.ts";

/** A release to judge. It is read when its turn comes, since a cluster's records do not all fit in memory. */
export interface Candidate extends ReleaseName {
  /** Nothing if it has gone since it was listed. */
  read(): Promise<StoredRelease | undefined>;
}

/** Releases by name, all of one namespace, or with neither all of the cluster. */
export interface Selection {
  releases: ReleaseName[];
  namespace?: string;
}

export interface Candidates {
  candidates: Candidate[];
  /** Why records that lie outside the namespace could not be looked for. */
  notElsewhere?: unknown;
}

export async function findCandidates(cluster: Cluster, { releases, namespace }: Selection): Promise<Candidates> {
  const { client, context } = cluster;
  const read = (record: LastRecord): Promise<StoredRelease | undefined> => readLastRecord(client, record, choiceFiles);
  const candidate = (record: LastRecord): Candidate => ({ ...record, read: () => read(record) });
  const lists = new Map<string | undefined, Promise<LastRecord[]>>();
  const recordsIn = (place: string | undefined): Promise<LastRecord[]> => {
    const list = lists.get(place) ?? listLastRecords(client, place);
    lists.set(place, list);
    return list;
  };

  const readNamed = async (release: ReleaseName): Promise<StoredRelease> => {
    const named = async (place: string | undefined): Promise<StoredRelease[]> => {
      const records = (await recordsIn(place)).filter(({ name }) => name === release.name);
      return (await mapParallel(records, 4, read)).flatMap((stored) => stored ?? []);
    };
    const [beside] = await named(release.namespace);
    if (beside) return beside;
    const elsewhere = await named(undefined);
    const record = onlyRecordOf(release, elsewhere);
    const stored = elsewhere.find((one) => one.namespace === record?.namespace);
    if (!stored) throw noSuchRelease(release, context);
    return stored;
  };
  if (releases.length > 0) return { candidates: releases.map((one) => ({ ...one, read: () => readNamed(one) })) };

  const candidates = (await recordsIn(namespace)).map(candidate);
  if (!namespace) return { candidates };
  // Only a record's content says where its release is installed. Flux keeps it beside the HelmRelease.
  let notElsewhere: unknown;
  const noting = (error: unknown): undefined => {
    // Helm passes a damaged record by, and it shows no sign of being this namespace's.
    if (!(error instanceof Failure)) notElsewhere ??= error;
  };
  const others = ((await recordsIn(undefined).catch(noting)) ?? []).filter((one) => one.namespace !== namespace);
  const displaced = await mapParallel(others, 8, async (record) =>
    (await read(record).catch(noting))?.targetNamespace === namespace ? [candidate(record)] : [],
  );
  return { candidates: [...candidates, ...displaced.flat()], notElsewhere };
}
