import type { Chart } from "../../chart/chart.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { Failure } from "../../failure.ts";

export function requireOperator({ shownAs }: Chart, inventory: Inventory): void {
  if (inventory.operators.length > 0) {
    if (kindsToDrain(inventory).some(({ role }) => role === "managed")) return;
    throw new Failure(
      `only a cluster can tell the kinds of the operator in ${shownAs}, and the hook's role has to name them`,
      "Name each with --kind PLURAL.GROUP. `helm finalizer-guard uninstall` needs no hook, and finds them itself.",
    );
  }
  throw new Failure(
    `${shownAs} has no operator: no workload in it may watch a custom resource of the chart's own`,
    `If values switch the operator on, pass them with -f or --set. If its CRDs come from elsewhere, name them with --kind PLURAL.GROUP. Otherwise it needs no guard.`,
  );
}
