import { mapParallel, unique, uniqueBy } from "../../collections.ts";
import { type Departure, type Leftover, leftoverOf, pointingKinds } from "../../diagnose/leftovers.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import { reaches } from "../../drain/observe/operators.ts";
import type { Client } from "../../kube/client.ts";
import { csvs, endpoint, pathOf } from "../../kube/paths.ts";
import { type ReadFailure, readFailureOf } from "../../kube/read-failure.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { finalizerTest, isBuiltInFinalizer } from "../../model/finalizer.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { isKind } from "../../model/manifest.ts";
import type { Plan } from "../../model/plan.ts";
import type { Installation } from "../../olm/installation.ts";
import { olmLeftoverOf } from "../../olm/leftovers.ts";
import { goingObjects, type Target } from "../drain/target.ts";

export interface Aftermath {
  target: Target;
  plan: Plan;
  /** The look before the drain. A run that takes up a killed one has none. */
  first?: Assessment;
  installations: Installation[];
  bundle: string[];
}

export interface Audit {
  leftovers: Leftover[];
  readFailures: ReadFailure[];
}

/** Lists what the operator left behind. It changes nothing. */
export async function audit(client: Client, aftermath: Aftermath): Promise<Audit> {
  const { plan, installations, bundle } = aftermath;
  if (plan.operators.length + installations.length === 0) return { leftovers: [], readFailures: [] };
  const [{ kinds, readFailures }, gone] = await Promise.all([allKinds(client), departureOf(client, aftermath)]);
  const living = await Promise.all(
    unique(installations.map(({ planned }) => planned.namespace)).map((namespace) =>
      client.list(pathOf(csvs, namespace), ({ metadata }: KubeObject) => `${namespace}/${metadata.name}`, {
        metadataOnly: true,
      }),
    ),
  );
  const stranded = strandedBy(aftermath);
  const classify = (listed: ListedObject): Leftover | undefined =>
    olmLeftoverOf(listed, installations, bundle, living.flat()) ?? stranded(listed);
  const pointing = await mapParallel(
    kinds.filter(({ resource }) => pointingKinds.includes(resource)),
    5,
    (kind) =>
      client
        .list(pathOf(kind), (object: KubeObject) => leftoverOf(kind, object, gone) ?? [], { once: true })
        .catch((error: unknown) => {
          readFailures.push(readFailureOf(kind.resource, error));
          return [];
        }),
  );
  const scanned = await scan(client, kinds, undefined, (listed) => classify(listed) !== undefined);
  // Who may not look everywhere may still look in the release's namespace.
  const hidden = kinds.filter(({ resource }) =>
    scanned.readFailures.some(({ what, forbidden }) => forbidden && what === resource),
  );
  const inNamespace = await scan(client, hidden, plan.release.namespace, (listed) => classify(listed) !== undefined);
  const all = [
    ...pointing.flat(2),
    ...[...scanned.found, ...inNamespace.found].flatMap((listed) => classify(listed) ?? []),
  ];
  return {
    leftovers: uniqueBy(all, ({ object }) => object.metadata.uid),
    readFailures: [...readFailures, ...scanned.readFailures],
  };
}

async function departureOf(client: Client, { target, first, installations }: Aftermath): Promise<Departure> {
  const releaseNamespace = target.release.namespace;
  const inRelease = (kind: string): string[] =>
    goingObjects(target)
      .filter((manifest) => isKind(manifest, "", kind))
      .map(({ metadata }) => `${metadata.namespace ?? releaseNamespace}/${metadata.name}`);
  const inCsvs = installations.flatMap(({ planned, versions }) =>
    versions.flatMap((csv) =>
      [...JSON.stringify(csv.spec?.install ?? {}).matchAll(/"serviceAccountName":"([^"]+)"/g)].map(
        ([, name]) => `${planned.namespace}/${name}`,
      ),
    ),
  );
  // Something of the same name may exist again, or may never have gone.
  const absent = async (plural: string, names: string[]): Promise<string[]> => {
    const found = await mapParallel(names, 8, (name) =>
      client.find(pathOf(endpoint("v1", plural), ...(name.split("/") as [string, string]))),
    );
    return names.filter((_, index) => !found[index]);
  };
  const created = first?.snapshot.operators.map((operator) => operator.created) ?? [];
  return {
    accounts: await absent("serviceaccounts", unique([...inRelease("ServiceAccount"), ...inCsvs])),
    services: await absent("services", inRelease("Service")),
    since: created.length > 0 ? Math.min(...created) : (target.stored?.firstDeployed ?? Number.POSITIVE_INFINITY),
    ourMark: first?.snapshot.ourMark ?? "",
  };
}

/** Objects of any kind that still bear one of the operator's finalizers. A second install would still serve them. */
function strandedBy({ plan, first }: Aftermath): (listed: ListedObject) => Leftover | undefined {
  const managed = plan.kinds.filter(({ role }) => role === "managed").map(({ resource }) => resource);
  const seen = new Set(first?.snapshot.items.flatMap(({ finalizers }) => finalizers));
  const prefixes = plan.carriers.flatMap(({ finalizers = [] }) => finalizers);
  const isOperators = finalizerTest(plan, seen, prefixes);
  const served = (namespace?: string): boolean =>
    first?.snapshot.peers.some((peer) => reaches(peer, namespace)) ?? false;
  return (listed) => {
    const { finalizers = [], namespace } = listed.object.metadata;
    const onOwnKind = managed.includes(listed.kind.resource);
    const found = finalizers.find((name) => !isBuiltInFinalizer(name) && (onOwnKind || isOperators(name)));
    return found && !served(namespace)
      ? {
          ...listed,
          reason: `it still has the finalizer ${found}`,
          doubt: "it would hang, and is not the operator's",
        }
      : undefined;
  };
}
