import { mapParallel } from "../../collections.ts";
import { evidenceOn } from "../../diagnose/evidence.ts";
import { isServing } from "../../diagnose/webhooks.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf } from "../../kube/paths.ts";
import { type Gap, gapOf } from "../../kube/read-failure.ts";
import { toItem } from "../../model/item.ts";
import * as causes from "./cluster-causes.ts";
import { type Picture, takePicture } from "./cluster-state.ts";
import { type Finding, merged } from "./diagnosis.ts";
import { guardLeftovers, leftoverPolicy } from "./leftover-causes.ts";
import { causeOf } from "./object-causes.ts";
import type { Server } from "./operator-search.ts";

export interface Examination {
  findings: Finding[];
  gaps: Gap[];
  /** The namespace that was asked about does not exist. */
  absent: boolean;
}

/** Each takes two requests, and thousands of objects are stuck for one reason. */
const mostExamined = 50;

/** Says why things are stuck, and what will hang later. It only reads. */
export async function examine(client: Client, namespace: string | undefined): Promise<Examination> {
  const picture = await takePicture(client, namespace);
  const deadConversions = await findDeadConversions(client, picture);
  const found = [
    ...causes.deadApiServices(picture),
    ...deadConversions.map((crd) => causes.deadConversion(crd, picture)),
    ...causes.deadWebhooks(picture),
    ...(await objectFindings(client, picture)),
    ...causes.terminatingCrds(picture),
    ...causes.uninstallingReleases(picture),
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
    ...causes.terminatingNamespaces(picture, explained),
    ...guardLeftovers(picture),
    ...(await leftoverPolicies(picture)),
  ]);
  // A finding says more about these than a gap would.
  const deadApis = picture.apiServices
    .filter(causes.isDeadApiService)
    .map(({ metadata }) => metadata.name.replace(/^([^.]+)\.(.*)/, "the API $2/$1"));
  const gaps = picture.gaps.filter(
    ({ what }) => !deadApis.includes(what) && !deadConversions.some(({ resource }) => resource === what),
  );
  return {
    findings,
    gaps,
    absent:
      picture.namespaces.length === 0 && !gaps.some(({ what }) => what.endsWith("namespace") || what === "namespaces"),
  };
}

async function objectFindings(client: Client, picture: Picture): Promise<Finding[]> {
  const servers = new Map<string, Promise<Server[]>>();
  const examined = new Map<string, number>();
  const sightings = picture.sightings.filter(
    ({ kind, object }) => object.metadata.finalizers && !["Namespace", "CustomResourceDefinition"].includes(kind.kind),
  );
  const findings = await mapParallel(sightings, 8, async ({ kind, object }) => {
    const item = toItem(kind, object, "");
    const { resource, namespace } = item;
    const began = object.metadata.deletionTimestamp;
    const needs = item.finalizers.map(async (finalizer) => {
      const key = `${resource} ${namespace} ${finalizer}`;
      servers.set(key, servers.get(key) ?? picture.operators.serving({ resource, namespace, finalizer }));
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
          dyingMs: began ? picture.now - Date.parse(began) : undefined,
          servers: await Promise.all(needs),
          evidence,
        },
        picture,
      ) ?? []
    );
  });
  return findings.flat();
}

async function findDeadConversions(client: Client, picture: Picture): Promise<Picture["crds"]> {
  const dead = await mapParallel(picture.crds, 8, async (crd) => {
    // For one namespace, only a kind that could not be listed there matters.
    if (
      !crd.conversionService ||
      (picture.namespace && !picture.gaps.some(({ what, forbidden }) => what === crd.resource && !forbidden))
    )
      return [];
    try {
      return (await isServing(client, crd.conversionService)) ? [] : [crd];
    } catch (error) {
      picture.gaps.push(gapOf("endpointslices", error));
      return [];
    }
  });
  return dead.flat();
}

async function leftoverPolicies({ policies, crds, operators, namespace, gaps }: Picture): Promise<Finding[]> {
  if (gaps.some(({ forbidden }) => forbidden)) return [];
  const relevant = policies.filter(
    ({ metadata }) => !namespace || metadata.annotations?.["meta.helm.sh/release-namespace"] === namespace,
  );
  const leftovers = await mapParallel(relevant, 8, async (policy) => {
    const { apiVersion = "", kind } = policy.spec?.paramKind ?? {};
    const crd = crds.find((candidate) => candidate.kind === kind && apiVersion.startsWith(`${candidate.group}/`));
    const servers = crd ? await operators.serving({ resource: crd.resource, finalizer: crd.group }) : [];
    const home = policy.metadata.annotations?.["meta.helm.sh/release-namespace"];
    // Another install of the operator has policies of its own.
    return servers.some(({ operator }) => !home || operator.mark?.startsWith(`Helm release ${home}/`) !== false)
      ? []
      : [leftoverPolicy(policy)];
  });
  return leftovers.flat();
}
