import { inspect } from "../../commands/inspect/inspect.ts";
import { deleteHooksIn } from "../../detect/delete-hooks.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { describeDataSign, howToSettle } from "../../detect/messages.ts";
import { laterKinds } from "../../detect/order/kind-order.ts";
import { exitCodes } from "../../failure.ts";
import type { Scope } from "../../model/plan.ts";
import { chartOptionsOf } from "../flags/chart-flags.ts";
import { print, printJson } from "../output/print.ts";
import type { InspectFlags } from "./command.ts";
import { inventoryAsMermaid } from "./mermaid.ts";
import { describeEdgeReason, describeKindReason, describeOperatorReasons } from "./reasons.ts";
import { inventoryAsText } from "./text.ts";

export async function run(reference: string, flags: InspectFlags): Promise<number> {
  const { inventory, scope } = await inspect(reference, { ...flags, ...chartOptionsOf(flags) });
  if (flags.output === "json") printJson(asJson(inventory, scope));
  else print(...(flags.output === "mermaid" ? inventoryAsMermaid(inventory) : inventoryAsText(inventory, scope)));
  return exitCodes.done;
}

function asJson(inventory: Inventory, scope: Scope): object {
  const later = laterKinds(inventory);
  return {
    operators: inventory.operators.map((operator) => {
      const { kind, name, namespace, watch } = operator;
      return { kind, name, namespace, watch, reasons: describeOperatorReasons(operator) };
    }),
    kinds: inventory.kinds.map(({ resource, role, unsure, edges, reason }) => ({
      resource,
      role,
      ...(unsure && { unsure, settle: howToSettle({ resource }) }),
      before: later.get(resource),
      reasons: [
        describeKindReason(reason),
        ...edges.map((edge) => `before ${edge.to}: ${describeEdgeReason(edge.reason, true)}`),
      ],
    })),
    scope,
    holdsData: inventory.holdsData ? describeDataSign(inventory.holdsData) : null,
    carriers: inventory.carriers.map(({ resource }) => resource),
    hooks: deleteHooksIn(inventory).map(({ manifest, purpose }) => ({
      kind: manifest.kind,
      name: manifest.metadata.name,
      purpose,
    })),
  };
}
