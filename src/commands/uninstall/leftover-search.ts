import { mapParallel, uniqueBy } from "../../collections.ts";
import {
  type Leftover,
  type LeftoverReason,
  leftoverOf,
  pointingKinds,
  type Removed,
} from "../../diagnose/leftovers.ts";
import { serving } from "../../drain/decide/snapshot.ts";
import { findPeers } from "../../drain/observe/peers.ts";
import type { Client } from "../../kube/client.ts";
import { endpoint, pathOf } from "../../kube/paths.ts";
import { failureToList, type ReadFailure, readFailureOf } from "../../kube/read-failure.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { finalizerTest, isBuiltInFinalizer } from "../../model/finalizer.ts";
import { toItem } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import type { Operator } from "../../model/operator.ts";
import { helmRelease } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import type { Installation } from "../../olm/installation.ts";
import { livingCsvs, type OlmReason, olmLeftoverOf } from "../../olm/leftovers.ts";

/** What is known before an uninstall that tells its operator's leftovers afterwards. */
export interface LeftoverSearch {
  plan: Plan;
  installations: Installation[];
  /** The objects of their bundles. */
  bundle: string[];
  /** What is to go with the operator. */
  going: Removed;
  /** Those that were on its objects. */
  finalizers: string[];
  /** As they were before Helm removed them. */
  operators: Operator[];
}

export type AnyLeftover = Leftover<LeftoverReason | OlmReason>;

export interface Leftovers {
  leftovers: AnyLeftover[];
  readFailures: ReadFailure[];
}

/** Lists what the operator left behind. It changes nothing. */
export async function findLeftovers(client: Client, search: LeftoverSearch): Promise<Leftovers> {
  const { plan, installations, bundle } = search;
  if (plan.operators.length + installations.length === 0) return { leftovers: [], readFailures: [] };
  const [{ kinds, readFailures }, gone] = await Promise.all([allKinds(client), reallyGone(client, search.going)]);
  const living = await livingCsvs(client, installations);
  const stranded = await strandedBy(client, search);
  const classify = (listed: ListedObject): AnyLeftover | undefined =>
    olmLeftoverOf(listed, installations, bundle, living) ?? stranded(listed);
  const pointing = await mapParallel(
    kinds.filter(({ resource }) => pointingKinds.includes(resource)),
    5,
    (kind) =>
      client
        .list(pathOf(kind), (object: KubeObject) => leftoverOf(kind, object, gone) ?? [], { once: true })
        .catch((error: unknown) => {
          readFailures.push(readFailureOf({ type: "resource", resource: kind.resource }, error));
          return [];
        }),
  );
  const isLeftover = (listed: ListedObject): boolean => classify(listed) !== undefined;
  const everywhere = await scan(client, kinds, undefined, isLeftover);
  // Who may not look everywhere may still look in the release's namespace.
  const hidden = kinds.filter(({ resource }) => failureToList(everywhere.readFailures, resource)?.forbidden);
  const inNamespace = await scan(client, hidden, plan.release.namespace, isLeftover);
  const all = [
    ...pointing.flat(2),
    ...[...everywhere.found, ...inNamespace.found].flatMap((listed) => classify(listed) ?? []),
  ];
  return {
    leftovers: uniqueBy(all, ({ object }) => object.metadata.uid),
    readFailures: [...readFailures, ...everywhere.readFailures],
  };
}

/** Something of the same name may exist again, or may never have gone. */
async function reallyGone(client: Client, going: Removed): Promise<Removed> {
  const absent = async (plural: string, names: string[]): Promise<string[]> => {
    const found = await mapParallel(names, 8, (name) =>
      client.find(pathOf(endpoint("v1", plural), ...(name.split("/") as [string, string]))),
    );
    return names.filter((_, index) => !found[index]);
  };
  return {
    ...going,
    accounts: await absent("serviceaccounts", going.accounts),
    services: await absent("services", going.services),
  };
}

/** Objects of any kind that still bear one of the operator's finalizers. A second install would still serve them. */
export async function strandedBy(
  client: Client,
  { plan, finalizers: seen, operators, going }: LeftoverSearch,
): Promise<(listed: ListedObject) => Leftover | undefined> {
  // Asked anew, since a second install may have gone too.
  const { peers } = await findPeers(client, plan, operators, going.ours ?? helmRelease(plan.release));
  const sure = peers.filter(({ doubt }) => !doubt);
  const managed = plan.kinds.filter(({ role }) => role === "managed").map(({ resource }) => resource);
  const prefixes = plan.carriers.flatMap(({ finalizers = [] }) => finalizers);
  const isOperators = finalizerTest(plan, new Set(seen), prefixes);
  return (listed) => {
    const { finalizers = [] } = listed.object.metadata;
    const onOwnKind = managed.includes(listed.kind.resource);
    const finalizer = finalizers.find((name) => !isBuiltInFinalizer(name) && (onOwnKind || isOperators(name)));
    return finalizer && serving(plan, sure, toItem(listed.kind, listed.object)).length === 0
      ? { ...listed, reason: { type: "has-finalizer", finalizer }, doubt: { type: "would-hang" } }
      : undefined;
  };
}
