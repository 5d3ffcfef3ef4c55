import type { Inventory } from "../inventory.ts";
import type { KindRuling } from "../kinds/kinds.ts";
import { carrierOperators } from "./carrier-operators.ts";
import { type ChartPart, externalKinds } from "./external-kinds.ts";

/** What there is to guard in a chart that has no operator with a kind of its own. Nothing if there is nothing. */
export function analysePart(
  part: ChartPart,
  releaseNamespace: string,
): (Pick<Inventory, "operators" | "carriers"> & { rulings: Map<string, KindRuling> }) | undefined {
  const { operators, carriers } = carrierOperators(part.candidates, part.choices, releaseNamespace);
  const external = externalKinds(part);
  if (operators.length === 0 && external.size === 0) return undefined;
  const excluded = part.choices.kinds?.exclude ?? [];
  const rest = [...part.rulings].map(([resource, ruling]): [string, KindRuling] => {
    const { reason } = ruling;
    if (excluded.includes(resource)) return [resource, { role: "foreign", reason: { type: "excluded" } }];
    // A CRD that stays, and that nothing here uses, leaves nothing to be unsure of.
    return [resource, reason.type === "shipped" && reason.sign === "unwatched" ? { role: "foreign", reason } : ruling];
  });
  return { operators, carriers, rulings: new Map([...rest, ...external]) };
}
