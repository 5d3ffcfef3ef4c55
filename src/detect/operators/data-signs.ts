import type { DataSign, FoundOperator } from "../inventory.ts";
import { allows, named } from "./rbac.ts";

export function dataHeldBy(operators: Pick<FoundOperator, "name" | "grants">[]): DataSign | undefined {
  for (const { name, grants } of operators) {
    const resource = ["persistentvolumeclaims", "statefulsets.apps"].find((store) =>
      allows(named(grants), store, "create", "delete"),
    );
    if (resource) return { type: "rights", operator: name, resource };
  }
  return undefined;
}
