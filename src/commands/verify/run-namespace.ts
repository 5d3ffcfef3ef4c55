import * as z from "zod";
import { exitCodes, Failure } from "../../failure.ts";
import { componentLabels, isComponent } from "../../guard/names.ts";
import { LaterVersion } from "../../guard/seal.ts";
import { parseLoosely } from "../../helm/parse-manifests.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { untilNone } from "../../kube/removal.ts";
import type { KubeObject, Metadata } from "../../model/kube-object.ts";
import { isKind } from "../../model/manifest.ts";
import { kubectlCommand } from "../../printed-commands.ts";
import type { VerifyPlan } from "./plan.ts";

const noteAnnotation = "finalizer-guard/verify";
const beatAnnotation = "finalizer-guard/heartbeat";
const beatMs = 3000;

/** What the next run needs to clean up after a killed one, whatever has changed in the chart since. */
const noteSchema = z.object({
  version: z.literal(1),
  release: z.string(),
  crds: z.array(z.string()),
  named: z.array(z.object({ group: z.string(), kind: z.string(), name: z.string(), namespace: z.string() })),
});

export type RunNote = z.infer<typeof noteSchema>;

/** The namespace is a run's first object and its last, so while it is absent nothing of a run is left. */
export async function createNamespace(
  client: Client,
  { release, crds, named, manifests }: VerifyPlan,
): Promise<Metadata> {
  const { name, namespace } = release;
  const note: RunNote = { version: 1, release: name, crds, named };
  // Helm adopts a namespace that the chart renders too only if it has this metadata.
  const rendered = manifests.some((one) => isKind(one, "", "Namespace") && one.metadata.name === namespace);
  const metadata = {
    name: namespace,
    labels: { ...componentLabels("verify"), ...(rendered && { "app.kubernetes.io/managed-by": "Helm" }) },
    annotations: {
      [noteAnnotation]: JSON.stringify(note),
      ...(rendered && { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace }),
    },
  };
  const created = await tolerate(client.request("POST", pathOf(namespaces), { body: { metadata } }), 409);
  if (!created) throw stillRunning(namespace);
  return created.metadata;
}

/** Shows other runs that this one is alive, until `use` has ended. */
export async function withHeartbeat<T>(client: Client, { name, uid }: Metadata, use: () => Promise<T>): Promise<T> {
  const beat = (): unknown =>
    client
      .request("PATCH", pathOf(namespaces, undefined, name), {
        body: { metadata: { uid, annotations: { [beatAnnotation]: new Date().toISOString() } } },
        contentType: "application/merge-patch+json",
        once: true,
      })
      .catch(() => undefined);
  const timer = setInterval(beat, beatMs);
  try {
    return await use();
  } finally {
    clearInterval(timer);
  }
}

/** The namespace of a run that was killed. It refuses if that run goes on, or if the namespace is no run's. */
export async function findKilledRun(
  { client, signal }: Cluster,
  namespace: string,
  onWait: () => void,
): Promise<{ metadata: Metadata; note: RunNote } | undefined> {
  const path = pathOf(namespaces, undefined, namespace);
  const found = await client.find(path);
  if (!found) return undefined;
  const note = noteOf(found);
  onWait();
  const beatOf = (object: KubeObject): string =>
    `${object.metadata.uid} ${object.metadata.annotations?.[beatAnnotation]}`;
  let last: KubeObject | undefined = found;
  const silent = async (): Promise<KubeObject[]> => {
    last = await client.find(path);
    return last && beatOf(last) === beatOf(found) ? [last] : [];
  };
  if ((await untilNone(silent, Date.now() + 6 * beatMs, signal)).length > 0) return { metadata: found.metadata, note };
  if (last) throw stillRunning(namespace);
  return undefined;
}

function noteOf(namespace: KubeObject): RunNote {
  const { name, annotations } = namespace.metadata;
  const written = parseLoosely(annotations?.[noteAnnotation] ?? "") as { version?: number } | undefined;
  if (Number(written?.version) > 1) throw new LaterVersion(`namespace ${name}`);
  const note = noteSchema.safeParse(written).data;
  if (note && isComponent(namespace, "verify")) return note;
  throw new Failure(
    `namespace ${name} exists, and verify did not make it`,
    `Use a new throwaway cluster, or see whose it is: ${kubectlCommand("describe", "namespace", name)}`,
    exitCodes.refused,
  );
}

function stillRunning(namespace: string): Failure {
  return new Failure(
    `another verify of this chart is running in namespace ${namespace}`,
    "Wait until it has ended, or use another cluster.",
    exitCodes.refused,
  );
}
