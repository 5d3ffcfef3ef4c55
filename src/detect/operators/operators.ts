import type { Choices } from "../../chart/choices.ts";
import { groupBy, unique } from "../../collections.ts";
import { splitResource, type Workload } from "../../model/kube-object.ts";
import { fileOf } from "../../model/manifest-source.ts";
import { accountOf, allowing } from "../../model/rbac.ts";
import { watchedNamespaces } from "../../model/watched-namespaces.ts";
import type { FoundOperator, Reach } from "../inventory.ts";
import { type Candidate, holdOn, holds } from "./candidates.ts";

/** A line of the configuration names a workload by its file, by `Kind/name`, or by the end of its name. */
function isNamedBy({ manifest }: Candidate, names: string[] = []): boolean {
  const { name } = manifest.metadata;
  return names.some(
    (wanted) => [fileOf(manifest), name, `${manifest.kind}/${name}`].includes(wanted) || name.endsWith(`-${wanted}`),
  );
}

/** The workloads with the firmest hold on at least one of the kinds. */
export function chooseOperators(candidates: Candidate[], resources: string[], choices: Choices): Candidate[] {
  const eligible = candidates.filter((candidate) => !isNamedBy(candidate, choices.operators?.exclude));
  const chosen = new Set(eligible.filter((candidate) => isNamedBy(candidate, choices.operators?.add)));
  for (const resource of resources) for (const candidate of reconcilersOf(resource, eligible)) chosen.add(candidate);
  return candidates.filter((candidate) => chosen.has(candidate));
}

function reconcilersOf(resource: string, candidates: Candidate[]): Candidate[] {
  const hold = ({ grants }: Candidate): number => holdOn(grants, resource);
  const prefer = (all: Candidate[], better: (candidate: Candidate) => boolean): Candidate[] =>
    all.some(better) ? all.filter(better) : all;
  const watchers = candidates.filter((candidate) => hold(candidate) > holds.none);
  const group = splitResource(resource).group;
  // Leave to do anything, as a console or a backup agent has it, is no sign of an operator.
  const meant = prefer(
    watchers,
    ({ grants, calling }) => calling === "controller" || grants.some(({ apiGroups }) => apiGroups.includes(group)),
  );
  const enough = Math.min(holds.updates, Math.max(...meant.map(hold)));
  const able = prefer(
    meant,
    (candidate) => candidate.calling === "controller" || (candidate.calling === "unknown" && hold(candidate) >= enough),
  );
  const firmest = able.filter((candidate) => hold(candidate) === Math.max(...able.map(hold)));
  // One that writes only the status runs no finalizer, so that is left to one that may update the objects.
  const finalizing = firmest.some((candidate) => hold(candidate) === holds.reports)
    ? able.filter((candidate) => hold(candidate) === holds.updates)
    : [];
  return [...groupBy([...firmest, ...finalizing], ({ account }) => account).values()].flatMap((sharing) =>
    prefer(sharing, ({ calling }) => calling === "controller"),
  );
}

export function toFoundOperator(
  { manifest, grants }: Candidate,
  index: number,
  resources: string[],
  releaseNamespace: string,
): FoundOperator {
  const namespace = manifest.metadata.namespace ?? releaseNamespace;
  const watchedKinds = resources.filter((resource) => holdOn(grants, resource) > holds.none);
  const reconciled = resources.filter((resource) => holdOn(grants, resource) >= holds.reports);
  const places = watchedKinds
    .flatMap((resource) => allowing(grants, resource, "watch", "list"))
    .map((grant) => grant.namespace);
  const boundIn = places.includes(undefined) || places.length === 0 ? undefined : (unique(places) as string[]);
  const confinedTo = watchedNamespaces((manifest as Workload).spec?.template, namespace);
  const reach: Reach = confinedTo
    ? { type: "watch-setting", namespaces: confinedTo }
    : boundIn
      ? { type: "role-bindings", namespaces: boundIn }
      : { type: "cluster-role-binding" };
  return {
    id: `operator-${index + 1}`,
    kind: manifest.kind,
    name: manifest.metadata.name,
    namespace,
    watch: confinedTo || boundIn ? "namespace" : "cluster",
    boundIn,
    basis:
      watchedKinds.length === 0
        ? { type: "configuration" }
        : {
            type: "rights",
            account: accountOf(manifest),
            watchedKinds: watchedKinds.length,
            reconciledKinds: reconciled.length,
          },
    reach,
    manifest,
    grants,
  };
}
