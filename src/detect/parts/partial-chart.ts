import type { KindRuling } from "../kinds/kinds.ts";
import { carrierOperators } from "./carrier-operators.ts";
import type { ChartPart, Findings } from "./chart-part.ts";
import { externalKinds } from "./external-kinds.ts";
import type { GroupKind } from "./plurals.ts";

/** What there is to guard in a chart that has no operator with a kind of its own. Nothing if there is nothing. */
export function analysePart(part: ChartPart, written: GroupKind[]): Findings | undefined {
  const { operators, carriers } = carrierOperators(part.candidates, part.choices, part.releaseNamespace);
  const external = externalKinds(part, written);
  if (operators.length === 0 && external.size === 0 && !part.choices.external?.length) return undefined;
  const excluded = part.choices.kinds?.exclude ?? [];
  const rest = [...part.byRights].map(([resource, ruling]): [string, KindRuling] => {
    const { reason } = ruling;
    if (excluded.includes(resource)) return [resource, { role: "foreign", reason: { type: "excluded" } }];
    // A CRD that stays, and that nothing here uses, leaves nothing to be unsure of.
    return [resource, reason.type === "shipped" && reason.sign === "unwatched" ? { role: "foreign", reason } : ruling];
  });
  return { operators, carriers, entries: [], rulings: new Map([...rest, ...external]) };
}
