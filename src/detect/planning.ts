import { splitResource } from "../model/kube-object.ts";
import { groupOf } from "../model/manifest.ts";
import type { PlannedKind, Scope } from "../model/plan.ts";
import { scopes } from "../model/plan.ts";
import type { FoundKind, Inventory } from "./inventory.ts";

/** Uninstalls also happen unasked, so an operator that may hold data gets the narrowest scope. */
export function defaultScope({ holdsData }: Pick<Inventory, "holdsData">): Scope {
  return holdsData ? "release" : "namespace";
}

export function narrowest(given: Scope[]): Scope | undefined {
  return scopes.find((scope) => given.includes(scope));
}

export function isWider(scope: Scope, than: Scope): boolean {
  return narrowest([scope, than]) !== scope;
}

/** The kinds that a drain looks at. A role cannot name a wildcard's kinds, and foreign kinds are none of our business. */
export function kindsToDrain({ kinds, manifests }: Inventory): FoundKind[] {
  const inChart = ({ crd, resource }: FoundKind): boolean =>
    manifests.some((manifest) => manifest === crd?.manifest || groupOf(manifest) === splitResource(resource).group);
  return kinds.filter(
    (kind) =>
      !kind.resource.startsWith("*.") &&
      (kind.role === "managed" || kind.excluded || kind.external || (kind.unsure && inChart(kind))),
  );
}

export function isClusterScoped({ crd, objects }: FoundKind): boolean {
  return crd ? !crd.namespaced : objects?.clusterScoped === true;
}

export function plannedKinds(inventory: Inventory): PlannedKind[] {
  return kindsToDrain(inventory).map(({ resource, unsure, excluded, external, operators, edges, crd }) => {
    const [before, refersTo, namedAfter] = [["configuration", "catalog"], ["schema"], ["name"]].map((types) =>
      edges.filter(({ reason }) => types.includes(reason.type)).map(({ to }) => to),
    );
    return {
      resource,
      role: excluded ? "excluded" : unsure || external ? "own" : "managed",
      operators,
      ...(external && { external }),
      ...(before?.length && { before }),
      ...(refersTo?.length && { refersTo }),
      ...(namedAfter?.length && { namedAfter }),
      ...(crd?.storedVersion && { storedVersion: crd.storedVersion }),
    };
  });
}
