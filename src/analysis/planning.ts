import type { PlannedKind, Scope } from "../drain/plan.ts";
import type { FoundKind, Inventory } from "./inventory.ts";

/** Uninstalls also happen unasked, so an operator that holds data gets the narrowest scope. */
export function defaultScope({ holdsData }: Inventory): Scope {
  return holdsData ? "release" : "namespace";
}

export function narrowest(scopes: Scope[]): Scope | undefined {
  return (["release", "namespace", "cluster"] as const).find((scope) => scopes.includes(scope));
}

/** The kinds that a drain looks at. A role cannot name a wildcard's kinds, and foreign kinds are none of our business. */
export function kindsToDrain({ kinds }: Inventory): FoundKind[] {
  return kinds.filter(
    ({ resource, role, unsure, excluded, crd }) =>
      !resource.startsWith("*.") && (role === "managed" || unsure || (excluded && crd)),
  );
}

export function plannedKinds(inventory: Inventory): PlannedKind[] {
  return kindsToDrain(inventory).map(({ resource, unsure, excluded, operators, declared, refersTo, crd }) => ({
    resource,
    role: excluded ? "excluded" : unsure ? "own" : "managed",
    operators,
    ...(declared.length > 0 && { before: declared }),
    ...(refersTo.length > 0 && { refersTo }),
    ...(crd?.storedVersion && { storedVersion: crd.storedVersion }),
    crd: crd?.goes ? "goes" : "stays",
  }));
}
