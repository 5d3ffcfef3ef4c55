import { unique } from "../../collections.ts";
import { lacking, type Right } from "../../kube/access.ts";
import type { Client } from "../../kube/client.ts";
import { Discovery } from "../../kube/discovery.ts";
import type { Plan } from "../../model/plan.ts";
import { deletedCrds, namespacesIn } from "../../model/record.ts";
import { forLackOf, requireRights } from "./permissions.ts";

/** Confines the plan to what this identity may read, if that is enough to see all that the uninstall could harm. */
export async function confineToVisible(client: Client, plan: Plan): Promise<Plan> {
  const listing = (resources: string[], places: (string | undefined)[]): Right[] =>
    resources.flatMap((resource) => places.map((namespace) => ({ verb: "list", resource, namespace })));
  const denied = await lacking(
    client,
    listing(
      plan.kinds.map(({ resource }) => resource),
      [undefined],
    ),
  );
  const discovery = new Discovery();
  // A kind that does not exist is refused like any other.
  const existing = await Promise.all(denied.map(({ resource }) => discovery.resolve(client, resource)));
  const hidden = plan.kinds.filter(({ resource }) => existing.some((kind) => kind?.resource === resource));
  const everywhere = ({ operators }: Plan["kinds"][number]): boolean =>
    plan.operators.some(({ id, namespaces }) => operators.includes(id) && !namespaces);
  const essential = hidden.filter(
    (kind) => deletedCrds(plan.record).includes(kind.resource) || (kind.role === "managed" && everywhere(kind)),
  );
  if (essential.length > 0)
    throw forLackOf(
      listing(
        essential.map(({ resource }) => resource),
        [undefined],
      ),
    );

  if (hidden.length === 0) return plan;
  const visible = unique([
    plan.release.namespace,
    ...(plan.kinds.some(({ external }) => external) ? namespacesIn(plan.record) : []),
    ...plan.operators.flatMap(({ namespace, namespaces = [] }) => [namespace, ...namespaces]),
  ]);
  const namespaced = existing.flatMap((kind) => (kind?.namespaced ? [kind.resource] : []));
  requireRights(await lacking(client, listing(namespaced, visible)));
  return { ...plan, visible };
}
