import { inspect } from "../../commands/inspect/inspect.ts";
import { deleteHooksIn } from "../../detect/delete-hooks.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { howToSettle } from "../../detect/messages.ts";
import { laterKinds } from "../../detect/order/kind-order.ts";
import { defaultScope } from "../../detect/planning.ts";
import { isUnseen } from "../../detect/scope/data-sign.ts";
import { describeDataSign, describeDefaultScope } from "../../detect/scope/messages.ts";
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
  const sign = inventory.holdsData;
  // A lack of evidence explains the narrow scope, but does not contradict an author who chose a wider one.
  const holdsData = sign && (scope === "release" || !isUnseen(sign)) ? describeDataSign(sign) : null;
  return {
    operators: inventory.operators.map((operator) => {
      const { kind, name, namespace, watch } = operator;
      return { kind, name, namespace, watch, reasons: describeOperatorReasons(operator, inventory) };
    }),
    kinds: inventory.kinds.map(({ resource, role, unsure, external, edges, reason }) => ({
      resource,
      role,
      ...(unsure && { unsure, settle: howToSettle({ resource }) }),
      ...(external && { external }),
      before: later.get(resource),
      reasons: [
        describeKindReason(reason),
        ...edges.map((edge) => `before ${edge.to}: ${describeEdgeReason(edge.reason, true)}`),
      ],
    })),
    scope,
    holdsData,
    earned: { scope: defaultScope(inventory), sign: sign ?? null, reason: describeDefaultScope(inventory) },
    carriers: inventory.carriers.map(({ resource }) => resource),
    hooks: deleteHooksIn(inventory).map(({ manifest, purpose }) => ({
      kind: manifest.kind,
      name: manifest.metadata.name,
      purpose,
    })),
  };
}
