import { mapParallel } from "../../collections.ts";
import { evidenceOn } from "../../diagnose/evidence.ts";
import { isServing } from "../../diagnose/webhooks.ts";
import type { Client } from "../../kube/client.ts";
import { failureToList, type ReadFailure, readFailureOf, type Unread } from "../../kube/read-failure.ts";
import { toItem } from "../../model/item.ts";
import * as causes from "./cluster-causes.ts";
import { type ClusterState, readClusterState } from "./cluster-state.ts";
import { type Diagnosis, merged } from "./diagnosis.ts";
import { findHookVerdicts } from "./hook-verdicts.ts";
import { guardLeftovers, leftoverPolicies } from "./leftover-causes.ts";
import { diagnoseObject } from "./object-causes.ts";
import type { OperatorStatus } from "./operator-search.ts";

export interface DoctorReport {
  diagnoses: Diagnosis[];
  readFailures: ReadFailure[];
  /** The namespace that was asked about does not exist. */
  absent: boolean;
}

/** Each takes two requests, and thousands of objects are stuck for one reason. */
const mostExamined = 50;

/** Says why things are stuck, and what will hang later. It only reads. */
export async function examine(client: Client, namespace: string | undefined): Promise<DoctorReport> {
  const state = await readClusterState(client, namespace);
  const deadConversions = await findDeadConversions(client, state);
  const found = [
    ...causes.deadApiServices(state),
    ...deadConversions.map((crd) => causes.deadConversion(crd, state)),
    ...causes.deadWebhooks(state),
    ...(await diagnoseObjects(client, state)),
    ...causes.terminatingCrds(state),
    ...causes.failedUninstalls(state, await findHookVerdicts(client, state)),
  ];
  const explained = (name: string): boolean =>
    found.some(
      ({ level, cause, objects }) =>
        level === "stuck" &&
        (cause.type === "dead-conversion-webhook" ||
          objects.some((object) => (object.kind === "Namespace" ? object.name : object.namespace) === name)),
    );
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
  const unread =
    readFailures.some(({ what }) => what.type === "namespace") || failureToList(readFailures, "namespaces");
  return { diagnoses, readFailures, absent: state.namespaces.length === 0 && !unread };
}

async function diagnoseObjects(client: Client, state: ClusterState): Promise<Diagnosis[]> {
  const known = new Map<string, Promise<OperatorStatus[]>>();
  const examined = new Map<string, number>();
  const finalized = state.objects.filter(
    ({ kind, object }) => object.metadata.finalizers && !["Namespace", "CustomResourceDefinition"].includes(kind.kind),
  );
  const diagnoses = await mapParallel(finalized, 8, async ({ kind, object }) => {
    const item = toItem(kind, object);
    const { resource, namespace } = item;
    const { deletionTimestamp: began, finalizers: allFinalizers } = object.metadata;
    const served = item.finalizers.map(async (finalizer) => {
      const key = `${resource} ${namespace} ${finalizer}`;
      known.set(key, known.get(key) ?? state.operators.serving({ resource, namespace, finalizer }));
      return { finalizer, by: (await known.get(key)) ?? [] };
    });
    if (began) examined.set(resource, (examined.get(resource) ?? 0) + 1);
    const evidence = began && (examined.get(resource) ?? 0) <= mostExamined ? await evidenceOn(client, item) : [];
    const terminatingMs = began ? state.now - Date.parse(began) : undefined;
    return (
      diagnoseObject({ item, allFinalizers, terminatingMs, served: await Promise.all(served), evidence }, state) ?? []
    );
  });
  return diagnoses.flat();
}

async function findDeadConversions(client: Client, state: ClusterState): Promise<ClusterState["crds"]> {
  const dead = await mapParallel(state.crds, 8, async (crd) => {
    // For one namespace, only a kind that could not be listed there matters.
    const unlisted = failureToList(state.readFailures, crd.resource)?.forbidden === false;
    if (!crd.conversionService || (state.namespace && !unlisted)) return [];
    try {
      return (await isServing(client, crd.conversionService)) ? [] : [crd];
    } catch (error) {
      state.readFailures.push(readFailureOf({ type: "resource", resource: "endpointslices" }, error));
      return [];
    }
  });
  return dead.flat();
}
