import { mapParallel, unique } from "../../collections.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { releaseTarget } from "../drain/target.ts";
import { predict } from "./predict.ts";
import { joined, type Prediction } from "./prediction.ts";
import { type Candidate, type Candidates, findCandidates, type Selection } from "./releases.ts";
import { SharedReads } from "./shared-reads.ts";

export interface AuditRequest extends Selection {
  rehearse: boolean;
}

export interface Audit extends Omit<Candidates, "candidates"> {
  predictions: Prediction[];
}

/** Up to this many namespaces are listed one by one. */
const mostNamespaces = 3;

/** Judges each release as if it were the only one to go. One that cannot be judged does not stop the others. */
export async function audit(
  cluster: Cluster,
  request: AuditRequest,
  onProgress: (done: number, total: number) => void,
): Promise<Audit> {
  const { client, signal } = cluster;
  const { candidates, notElsewhere } = await findCandidates(cluster, request);
  const reads = SharedReads.of(client, unique(candidates.map(({ namespace }) => namespace)).length > mostNamespaces);
  let done = 0;

  const judge = async ({ name, namespace, read }: Candidate): Promise<Prediction[]> => {
    let known: Pick<Prediction, "release" | "storedIn" | "status" | "revision"> = { release: { name, namespace } };
    try {
      const stored = await read();
      if (!stored) return [];
      const { status, revision, targetNamespace } = stored;
      const storedIn = stored.namespace === targetNamespace ? undefined : stored.namespace;
      known = { release: { name, namespace: targetNamespace }, storedIn, status, revision };
      return [{ ...known, ...(await predict(reads, releaseTarget(stored), request.rehearse ? client : undefined)) }];
    } catch (error) {
      return [{ ...known, ...joined({ unseen: [{ type: "error", error }] }), guard: { type: "unknown" } }];
    } finally {
      onProgress(++done, candidates.length);
    }
  };
  const judged = await mapParallel(candidates, 8, async (candidate) => {
    const predictions = await judge(candidate);
    signal.throwIfAborted();
    return predictions;
  });
  const keyOf = ({ release }: Prediction): string => `${release.namespace} ${release.name}`;
  return { predictions: judged.flat().sort((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1)), notElsewhere };
}
