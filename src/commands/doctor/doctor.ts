import { mapParallel } from "../../collections.ts";
import { evidenceOn } from "../../diagnose/evidence.ts";
import { isServing } from "../../diagnose/webhooks.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf } from "../../kube/paths.ts";
import { type ReadFailure, readFailureOf } from "../../kube/read-failure.ts";
import { toItem } from "../../model/item.ts";
import * as causes from "./cluster-causes.ts";
import { type ClusterState, readClusterState } from "./cluster-state.ts";
import { type Diagnosis, merged } from "./diagnosis.ts";
import { guardLeftovers, leftoverPolicy } from "./leftover-causes.ts";
import { causeOf } from "./object-causes.ts";
import type { OperatorStatus } from "./operator-search.ts";

export interface Examination {
  findings: Diagnosis[];
  readFailures: ReadFailure[];
  /** The namespace that was asked about does not exist. */
  absent: boolean;
}

/** Each takes two requests, and thousands of objects are stuck for one reason. */
const mostExamined = 50;

/** Says why things are stuck, and what will hang later. It only reads. */
export async function examine(client: Client, namespace: string | undefined): Promise<Examination> {
  const state = await readClusterState(client, namespace);
  const deadConversions = await findDeadConversions(client, state);
  const found = [
    ...causes.deadApiServices(state),
    ...deadConversions.map((crd) => causes.deadConversion(crd, state)),
    ...causes.deadWebhooks(state),
    ...(await objectFindings(client, state)),
    ...causes.terminatingCrds(state),
    ...causes.uninstallingReleases(state),
  ];
  const explained = (name: string): boolean =>
    found.some(
      ({ level, cause, objects }) =>
        level === "stuck" &&
        (cause === "dead-conversion-webhook" ||
          objects.some((object) => (object.kind === "Namespace" ? object.name : object.namespace) === name)),
    );
  const findings = merged([
    ...found,
    ...causes.terminatingNamespaces(state, explained),
    ...guardLeftovers(state),
    ...(await leftoverPolicies(state)),
  ]);
  // A diagnosis says more about these than the failed read.
  const deadApis = state.apiServices
    .filter(causes.isDeadApiService)
    .map(({ metadata }) => metadata.name.replace(/^([^.]+)\.(.*)/, "the API $2/$1"));
  const readFailures = state.readFailures.filter(
    ({ what }) => !deadApis.includes(what) && !deadConversions.some(({ resource }) => resource === what),
  );
  return {
    findings,
    readFailures,
    absent:
      state.namespaces.length === 0 &&
      !readFailures.some(({ what }) => what.endsWith("namespace") || what === "namespaces"),
  };
}

async function objectFindings(client: Client, state: ClusterState): Promise<Diagnosis[]> {
  const servers = new Map<string, Promise<OperatorStatus[]>>();
  const examined = new Map<string, number>();
  const finalized = state.objects.filter(
    ({ kind, object }) => object.metadata.finalizers && !["Namespace", "CustomResourceDefinition"].includes(kind.kind),
  );
  const findings = await mapParallel(finalized, 8, async ({ kind, object }) => {
    const item = toItem(kind, object, "");
    const { resource, namespace } = item;
    const began = object.metadata.deletionTimestamp;
    const needs = item.finalizers.map(async (finalizer) => {
      const key = `${resource} ${namespace} ${finalizer}`;
      servers.set(key, servers.get(key) ?? state.operators.serving({ resource, namespace, finalizer }));
      return { finalizer, servers: (await servers.get(key)) ?? [] };
    });
    if (began) examined.set(resource, (examined.get(resource) ?? 0) + 1);
    const evidence =
      began && (examined.get(resource) ?? 0) <= mostExamined
        ? await evidenceOn(client, item, pathOf(kind, namespace, item.name))
        : [];
    return (
      causeOf(
        {
          item,
          allFinalizers: object.metadata.finalizers,
          dyingMs: began ? state.now - Date.parse(began) : undefined,
          servers: await Promise.all(needs),
          evidence,
        },
        state,
      ) ?? []
    );
  });
  return findings.flat();
}

async function findDeadConversions(client: Client, state: ClusterState): Promise<ClusterState["crds"]> {
  const dead = await mapParallel(state.crds, 8, async (crd) => {
    // For one namespace, only a kind that could not be listed there matters.
    if (
      !crd.conversionService ||
      (state.namespace && !state.readFailures.some(({ what, forbidden }) => what === crd.resource && !forbidden))
    )
      return [];
    try {
      return (await isServing(client, crd.conversionService)) ? [] : [crd];
    } catch (error) {
      state.readFailures.push(readFailureOf("endpointslices", error));
      return [];
    }
  });
  return dead.flat();
}

async function leftoverPolicies({
  policies,
  crds,
  operators,
  namespace,
  readFailures,
}: ClusterState): Promise<Diagnosis[]> {
  if (readFailures.some(({ forbidden }) => forbidden)) return [];
  const relevant = policies.filter(
    ({ metadata }) => !namespace || metadata.annotations?.["meta.helm.sh/release-namespace"] === namespace,
  );
  const leftovers = await mapParallel(relevant, 8, async (policy) => {
    const { apiVersion = "", kind } = policy.spec?.paramKind ?? {};
    const crd = crds.find((candidate) => candidate.kind === kind && apiVersion.startsWith(`${candidate.group}/`));
    const servers = crd ? await operators.serving({ resource: crd.resource, finalizer: crd.group }) : [];
    const releaseNamespace = policy.metadata.annotations?.["meta.helm.sh/release-namespace"];
    // Another install of the operator has policies of its own.
    return servers.some(
      ({ operator }) => !releaseNamespace || operator.mark?.startsWith(`Helm release ${releaseNamespace}/`) !== false,
    )
      ? []
      : [leftoverPolicy(policy)];
  });
  return leftovers.flat();
}
