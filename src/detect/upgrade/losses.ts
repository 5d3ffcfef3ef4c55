import { unique } from "../../collections.ts";
import { splitResource, type Workload } from "../../model/kube-object.ts";
import { groupOf, isKind, listOf, type Manifest, podSpecOf } from "../../model/manifest.ts";
import { fileOf } from "../../model/manifest-source.ts";
import { accountOf, allowing, allows, type Grant } from "../../model/rbac.ts";
import { watchedNamespaces } from "../../model/watched-namespaces.ts";
import type { FoundOperator, Inventory } from "../inventory.ts";
import { isCustomResource } from "../kinds/api-groups.ts";
import { type Crd, crdsIn, recordingOf } from "../kinds/crds.ts";
import { candidateOf, isWorkload } from "../operators/candidates.ts";
import { bindingsOf, grantsOf, roleOf } from "../operators/rbac.ts";
import { inManifest } from "./removals.ts";

/** Namespaces, or all of them. */
export type Places = string[] | "everywhere";

/** Helm deletes a CRD that has left the templates, also if the chart still has it elsewhere. */
export interface LostCrd {
  crd: Crd;
  now: "absent" | "in-crds-folder" | "hook";
  /** The ClusterExtension that Helm deletes, if it is that which takes the CRD along. */
  extension?: string;
}

/** Somewhere, nothing is left to take the finalizers off a kind. */
export interface LostService {
  resource: string;
  operator: FoundOperator;
  lost: "operator" | "rights" | "reach";
  before: Places;
  after: Places;
}

/** What an upgrade takes away, by the manifests alone. Whether that harms anything depends on the live objects. */
export interface Losses {
  crds: LostCrd[];
  service: LostService[];
  /** The release's own custom resources. */
  objects: Manifest[];
}

export interface Upgrade {
  before: Inventory;
  /** The new render, with what Helm leaves of the old one. */
  after: Manifest[];
  /** What Helm deletes. */
  removed: Manifest[];
  /** Kinds beside the inventory's carriers that may bear the operator's finalizers. */
  carriers?: string[];
  /** The rights that an account has from outside the release. */
  grantedElsewhere?: (namespace: string, account: string) => Grant[];
}

export function lossesOf(upgrade: Upgrade): Losses {
  const { before, after, removed, carriers = [] } = upgrade;
  const shipped = crdsIn(after);
  const crds = crdsIn(removed).map((crd): LostCrd => {
    const moved = shipped.find(({ resource }) => resource === crd.resource)?.manifest;
    return { crd, now: !moved ? "absent" : recordingOf(moved) === "hook" ? "hook" : "in-crds-folder" };
  });
  // Without its Subscription, an operator that OLM installed goes on running.
  const operators = before.operators.filter(({ manifest }) => isWorkload(manifest));
  const served = new Map([
    ...unique([...before.carriers.map(({ resource }) => resource), ...carriers]).map(
      (kind) => [kind, operators] as const,
    ),
    ...before.kinds
      .filter(({ role, excluded }) => role === "managed" || excluded)
      .map((kind) => [kind.resource, operators.filter(({ id }) => kind.operators.includes(id))] as const),
  ]);
  const workloads = inManifest(after).filter(keepsPodsRunning);
  const service = [...served].flatMap(([resource, able]) => lostService(upgrade, workloads, resource, able) ?? []);
  return { crds, service, objects: removed.filter(isCustomResource) };
}

/** An object without a namespace is served by an operator that runs at all. */
export function covers(places: Places, namespace: string | undefined): boolean {
  return places === "everywhere" || (namespace ? places.includes(namespace) : places.length > 0);
}

/** A successor may be of any such kind, a Rollout too. */
function keepsPodsRunning(manifest: Manifest): boolean {
  return Boolean((manifest as Workload).spec?.template?.spec?.containers) && groupOf(manifest) !== "batch";
}

function joined(all: Places[]): Places {
  return all.includes("everywhere") ? "everywhere" : unique(all.flat());
}

function lostService(
  upgrade: Upgrade,
  workloads: Manifest[],
  resource: string,
  able: FoundOperator[],
): LostService | undefined {
  const { releaseNamespace } = upgrade.before;
  // Where controllers share their rights, the one that is named after the API group serves it.
  const topic = splitResource(resource).group.split(".")[0] ?? "";
  const named = able.filter(({ name }) => name.split("-").slice(-2).includes(topic));
  const operators = named.length > 0 ? named : able;
  const [operator] = operators;
  if (!operator) return undefined;

  const granted = operators.map(({ grants }) => finalizingIn(grants, resource));
  // Rights that the chart never granted are none that it can take away.
  const unseen = granted.every(({ length }) => length === 0);
  const watching = (workload: Manifest, places: Places): Places =>
    watchedNamespaces((workload as Workload).spec?.template, workload.metadata.namespace ?? releaseNamespace)?.filter(
      (namespace) => covers(places, namespace),
    ) ?? places;
  const before = joined(
    operators.map(({ manifest }, index) => watching(manifest, unseen ? "everywhere" : (granted[index] ?? []))),
  );

  const successors = workloads.flatMap((workload) => {
    const grants = grantsAfter(upgrade, workload);
    if (!succeeds(upgrade, workload, operators, resource)) return [];
    return [{ workload, rights: unseen ? "everywhere" : finalizingIn(grants, resource) } as const];
  });
  const after = joined(successors.map(({ workload, rights }) => watching(workload, rights)));
  if (after === "everywhere" || (before !== "everywhere" && before.every((namespace) => after.includes(namespace))))
    return undefined;
  const entitled = successors.some(({ rights }) => rights.length > 0);
  return {
    resource,
    operator,
    lost: successors.length === 0 ? "operator" : entitled ? "reach" : "rights",
    before,
    after,
  };
}

/** To take a finalizer off, an operator has to see the object and to write it. */
function finalizingIn(grants: Grant[], resource: string): Places {
  if (!allows(grants, resource, "list", "watch")) return [];
  return joined(
    allowing(grants, resource, "update", "patch").map(({ namespace }) => (namespace ? [namespace] : "everywhere")),
  );
}

/** Whether a workload of the new render is one of these operators, under whatever name, or takes its place. */
function succeeds(
  { before, after }: Upgrade,
  workload: Manifest,
  operators: FoundOperator[],
  resource: string,
): boolean {
  const containerOf = (manifest: Manifest): string | undefined => listOf(podSpecOf(manifest).containers)[0]?.name;
  const sameName = (earlier: Manifest): boolean => earlier.metadata.name === workload.metadata.name;
  const samePlace = (earlier: Manifest): boolean => fileOf(earlier) === fileOf(workload);
  const sameProgram = (earlier: Manifest): boolean =>
    samePlace(earlier) && containerOf(earlier) === containerOf(workload);
  const ours = operators.map(({ manifest }) => manifest);
  // A webhook that shares the operator's account has all its rights, and runs no finalizer.
  const others = before.manifests.filter((manifest) => keepsPodsRunning(manifest) && !ours.includes(manifest));
  for (const same of [sameName, sameProgram]) {
    if (ours.some(same)) return true;
    if (others.some(same)) return false;
  }
  const { calling, grants } = candidateOf(workload, after, before.releaseNamespace);
  const naming = grants.filter(
    ({ apiGroups }) => calling === "controller" || apiGroups.includes(splitResource(resource).group),
  );
  const inItsFile = ours.some(samePlace) && (calling !== "helper" || !others.some(samePlace));
  return inItsFile || (calling !== "helper" && allows(naming, resource, "update", "patch"));
}

function grantsAfter(
  { before: { releaseNamespace }, after, removed, grantedElsewhere }: Upgrade,
  workload: Manifest,
): Grant[] {
  const [namespace, account] = [workload.metadata.namespace ?? releaseNamespace, accountOf(workload)];
  const isAccount = ({ metadata }: Manifest): boolean =>
    metadata.name === account && (metadata.namespace ?? releaseNamespace) === namespace;
  if (removed.some((manifest) => isKind(manifest, "", "ServiceAccount") && isAccount(manifest))) return [];
  const rendered = inManifest(after);
  // A role that the chart only names is taken to grant what the operator needs.
  const unread = bindingsOf(workload, rendered, releaseNamespace)
    .filter((binding) => !roleOf(binding, [...after, ...removed], releaseNamespace))
    .filter(({ roleRef }) => !/^(system:|extension-apiserver-|view$)/.test(roleRef?.name ?? ""))
    .map(({ kind, metadata }) => ({
      ...{ apiGroups: ["*"], resources: ["*"], resourceNames: [], verbs: ["*"] },
      namespace: kind === "RoleBinding" ? (metadata.namespace ?? releaseNamespace) : undefined,
    }));
  // Helm leaves the roles that a hook has made.
  return [...grantsOf(workload, after, releaseNamespace), ...unread, ...(grantedElsewhere?.(namespace, account) ?? [])];
}
