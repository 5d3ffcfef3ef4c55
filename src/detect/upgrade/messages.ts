import { inWords } from "../../text.ts";
import type { LostCrd, LostService } from "./losses.ts";

/** Why Helm deletes a CRD. */
export function describeLostCrd({ now }: LostCrd): string {
  return {
    absent: "is no longer rendered",
    "in-crds-folder": "has moved from templates/ to crds/",
    hook: "has become a hook",
  }[now];
}

export function describeLostService({ lost, operator, after }: LostService): string {
  const name = `${operator.kind} ${operator.name}`;
  const left = after.length > 0 ? `only in ${inWords([after].flat())}` : "in no namespace";
  return {
    operator: `the upgrade removes ${name}`,
    rights: `the upgrade takes away the rights of ${name}`,
    reach: `after the upgrade ${name} works ${left}`,
  }[lost];
}
