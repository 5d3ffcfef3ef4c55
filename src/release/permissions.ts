import { unique } from "../collections.ts";
import type { Assessment } from "../drain/assess.ts";
import type { Plan } from "../drain/plan.ts";
import { Failure } from "../failure.ts";
import { describeRight, lacking, type Right } from "../kube/access.ts";
import type { Client } from "../kube/client.ts";
import { Discovery } from "../kube/discovery.ts";
import { indent } from "../text.ts";
import { withServedKinds } from "./live-kinds.ts";
import type { Installation } from "./subscription.ts";
import { goingObjects, type Target } from "./target.ts";

export async function requireRights(client: Client, rights: Right[]): Promise<void> {
  const missing = await lacking(client, rights);
  if (missing.length > 0) throw refusal(missing);
}

function refusal(missing: Right[]): Failure {
  const lines = ["missing permissions:", ...unique(missing.map(describeRight)).map(indent)];
  return new Failure(lines.join("\n"), "Have them granted, or use another identity.");
}

/** Confines the plan to what this identity may read, if that is enough to see all that the uninstall could harm. */
export async function withinSight(client: Client, plan: Plan): Promise<{ plan: Plan; blind: string[] }> {
  const listing = (resources: string[], places: (string | undefined)[]): Right[] =>
    resources.flatMap((resource) => places.map((namespace) => ({ verb: "list", resource, namespace })));
  const carriers = plan.carriers.map(({ resource }) => resource);
  const denied = await lacking(
    client,
    listing([...plan.kinds.map(({ resource }) => resource), ...carriers], [undefined]),
  );
  const discovery = new Discovery(client);
  // A kind that does not exist is refused like any other.
  const existing = await Promise.all(denied.map(({ resource }) => discovery.resolve(resource)));
  const hidden = plan.kinds.filter(({ resource }) => existing.some((kind) => kind?.resource === resource));
  const everywhere = ({ operators }: Plan["kinds"][number]): boolean =>
    plan.operators.some(({ id, namespaces }) => operators.includes(id) && !namespaces);
  const essential = hidden.filter((kind) => kind.crd !== "stays" || (kind.role === "managed" && everywhere(kind)));
  if (essential.length > 0)
    throw refusal(
      listing(
        essential.map(({ resource }) => resource),
        [undefined],
      ),
    );

  const visible =
    hidden.length === 0
      ? undefined
      : unique([
          plan.release.namespace,
          ...plan.operators.flatMap(({ namespace, namespaces = [] }) => [namespace, ...namespaces]),
        ]);
  const namespaced = existing.flatMap((kind) => (kind?.namespaced ? [kind.resource] : []));
  const deniedHere = visible ? await lacking(client, listing(namespaced, visible)) : denied;
  const needed = deniedHere.filter(({ resource }) => hidden.some((kind) => kind.resource === resource));
  if (needed.length > 0) throw refusal(needed);
  const blind = unique(deniedHere.map(({ resource }) => resource)).filter((resource) => carriers.includes(resource));
  return {
    plan: { ...plan, visible, carriers: plan.carriers.filter(({ resource }) => !blind.includes(resource)) },
    blind,
  };
}

export function rightsToDrain({ targets }: Assessment): Right[] {
  const places = new Map(
    targets
      .filter(({ verdict }) => verdict === "delete")
      .map(({ item }) => [`${item.resource} ${item.namespace}`, item]),
  );
  return [...places.values()].map(({ resource, namespace }) => ({ verb: "delete", resource, namespace }));
}

/** What the steps after the drain need, so that no drain is followed by a refusal. */
export async function rightsToUninstall(
  client: Client,
  target: Target,
  installations: Installation[],
): Promise<Right[]> {
  const home = target.release.namespace;
  const objects = await withServedKinds(client, goingObjects(target));
  const storage = {
    "": "secrets",
    secret: "secrets",
    secrets: "secrets",
    configmap: "configmaps",
    configmaps: "configmaps",
  }[process.env.HELM_DRIVER ?? ""];
  const byKind = objects.map(({ kind, manifest }) => ({
    verb: "delete",
    resource: kind.resource,
    namespace: kind.namespaced ? (manifest.metadata.namespace ?? home) : undefined,
  }));
  return [
    ...byKind,
    ...(target.stored && storage
      ? ["update", "delete"].map((verb) => ({ verb, resource: storage, namespace: home }))
      : []),
    ...installations.flatMap(({ planned: { namespace } }) =>
      ["subscriptions", "clusterserviceversions"].map((plural) => ({
        verb: "delete",
        resource: `${plural}.operators.coreos.com`,
        namespace,
      })),
    ),
  ];
}
