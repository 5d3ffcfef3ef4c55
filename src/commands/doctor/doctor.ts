import { mapParallel } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import { failureToList, type ReadFailure, readFailureOf, type Unread } from "../../kube/read-failure.ts";
import { holderKindOf, type Item, toItem } from "../../model/item.ts";
import { annotatedRelease } from "../../model/owner.ts";
import * as causes from "./causes/cluster-causes.ts";
import { guardLeftovers, leftoverPolicies } from "./causes/leftover-causes.ts";
import { diagnoseObject } from "./causes/object-causes.ts";
import { failedUninstalls } from "./causes/uninstall-causes.ts";
import { type ClusterState, readClusterState } from "./cluster-state.ts";
import { type Diagnosis, merged } from "./diagnosis.ts";
import { findHookVerdicts } from "./hook-verdicts.ts";
import { evidenceOnAll } from "./object-evidence.ts";
import type { OperatorStatus } from "./operator-search.ts";
import { readUnfinished } from "./releases.ts";

export interface DoctorReport {
  diagnoses: Diagnosis[];
  readFailures: ReadFailure[];
  /** The namespace that was asked about does not exist. */
  absent: boolean;
}

/** Says why things are stuck, and what will hang later. It only reads. */
export async function examine(client: Client, namespace: string | undefined): Promise<DoctorReport> {
  const state = await readClusterState(client, namespace);
  const deadConversions = await findDeadConversions(state);
  const unfinished = await readUnfinished(client, state.releases, state.readFailures);
  const found = [
    ...causes.deadApiServices(state),
    ...deadConversions.map((crd) => causes.deadConversion(crd, state)),
    ...causes.deadWebhooks(state),
    ...(await diagnoseObjects(client, state)),
    ...causes.terminatingCrds(state),
    ...failedUninstalls(state, unfinished, await findHookVerdicts(client, state)),
  ];
  const stuck = found.filter(({ level }) => level === "stuck");
  const holdsAll = stuck.some(({ cause }) => cause.type === "dead-conversion-webhook");
  const held = new Set(
    stuck.flatMap(({ objects }) =>
      objects.map(({ kind, name, namespace }) => (kind === "Namespace" ? name : namespace)),
    ),
  );
  const explained = (name: string): boolean => holdsAll || held.has(name);
  const diagnoses = merged([
    ...found,
    ...causes.terminatingNamespaces(state, explained),
    ...guardLeftovers(state),
    ...(await leftoverPolicies(state)),
  ]);
  // A diagnosis says more about these than the failed read.
  const deadApis = state.apiServices.filter(causes.isDeadApiService).map(({ metadata }) => metadata.name);
  const isDiagnosed = (what: Unread): boolean =>
    what.type === "api"
      ? deadApis.includes(what.apiVersion.split("/").reverse().join("."))
      : what.type === "resource" && deadConversions.some(({ resource }) => resource === what.resource);
  const readFailures = state.readFailures.filter(({ what }) => !isDiagnosed(what));
  const unread = namespace ? readFailures.some(({ what }) => what.type === "namespace") : !state.open;
  return { diagnoses, readFailures, absent: state.namespaces.length === 0 && !unread };
}

async function diagnoseObjects(client: Client, state: ClusterState): Promise<Diagnosis[]> {
  const known = new Map<string, Promise<OperatorStatus[]>>();
  // A Namespace's and a CRD's own causes cover the finalizers of Kubernetes.
  const finalized = state.objects
    .map(({ kind, object }) => ({ item: toItem(kind, object), metadata: object.metadata }))
    .filter(({ item, metadata }) => (holderKindOf(item) ? item.finalizers.length > 0 : metadata.finalizers));
  const gathered = await evidenceOnAll(
    client,
    finalized.flatMap(({ item }) => (item.terminating && !holderKindOf(item) ? item : [])),
  );
  const diagnoses = await mapParallel(finalized, 8, async ({ item, metadata }) => {
    const { resource, namespace } = item;
    const { deletionTimestamp: began, finalizers: allFinalizers } = metadata;
    const served = item.finalizers.map(async (finalizer) => {
      const key = `${resource} ${namespace} ${finalizer}`;
      known.set(key, known.get(key) ?? state.operators.serving({ resource, namespace, finalizer }));
      return { finalizer, by: (await known.get(key)) ?? [] };
    });
    const evidence = gathered.get(item.uid) ?? [];
    const emptying = isEmptying(item, allFinalizers, state);
    const terminatingMs = began ? state.now - Date.parse(began) : undefined;
    return (
      diagnoseObject(
        { item, allFinalizers, terminatingMs, emptying, served: await Promise.all(served), evidence },
        state,
      ) ?? []
    );
  });
  return diagnoses.flat();
}

function isEmptying(item: Item, allFinalizers: string[] | undefined, { namespaces }: ClusterState): boolean {
  const holder = holderKindOf(item);
  if (holder !== "namespace") return holder === "crd" && item.finalizers.length !== allFinalizers?.length;
  return namespaces.some(
    ({ metadata, spec }) => metadata.name === item.name && spec?.finalizers?.includes("kubernetes"),
  );
}

async function findDeadConversions(state: ClusterState): Promise<ClusterState["crds"]> {
  const dead = await mapParallel(state.crds, 8, async (crd) => {
    // For one namespace, only a kind that could not be listed there matters.
    const unlisted = failureToList(state.readFailures, crd.resource)?.forbidden === false;
    const concernsUs = crd.namespaced || annotatedRelease(crd.manifest.metadata)?.namespace === state.namespace;
    if (!crd.conversionService || (state.namespace && !(unlisted && concernsUs))) return [];
    try {
      return (await state.serves(crd.conversionService)) ? [] : [crd];
    } catch (error) {
      state.readFailures.push(readFailureOf({ type: "resource", resource: "endpointslices" }, error));
      return [];
    }
  });
  return dead.flat();
}
