import type { Carrier } from "../../model/plan.ts";
import type { CatalogEntry } from "../catalog.ts";
import type { ExplainedEdge } from "./kind-order.ts";

/** The carriers with what the configuration and the catalog say of who waits for them, and who frees them. */
export function withOrder(carriers: Carrier[], edges: ExplainedEdge[], entries: CatalogEntry[]): Carrier[] {
  const declared = edges.filter(({ reason }) => reason.type === "configuration" || reason.type === "catalog");
  const catalogued = entries.flatMap((entry) => entry.carriers ?? []);
  return carriers.map((carrier) => {
    const before = declared.filter(({ from }) => from === carrier.resource).map(({ to }) => to);
    const heldBy = catalogued.find(({ resource }) => resource === carrier.resource)?.heldBy;
    return { ...carrier, ...(before.length > 0 && { before }), ...(heldBy && { heldBy }) };
  });
}
