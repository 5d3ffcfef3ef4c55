import { type AnalysisOptions, analyse } from "../detect/analyse.ts";
import type { Inventory } from "../detect/inventory.ts";
import type { Manifest } from "../model/manifest.ts";
import { extensionOperators } from "../olm/extensions/stand-ins.ts";
import { subscribedOperators } from "../olm/subscribed-operators.ts";
import { isGuardObject } from "./names.ts";
import { guardsIn } from "./rendered-guard.ts";

/** What rendered manifests hold apart from their guards, with the operators that OLM installs for them. */
export function takeInventory(rendered: Manifest[], options: AnalysisOptions): Inventory {
  const manifests = rendered.filter((manifest) => !isGuardObject(manifest));
  const hasOperator =
    options.choices?.hasOperator ||
    guardsIn(rendered).some(({ plan }) => plan.kinds.some(({ role }) => role === "managed"));
  const standIns = [subscribedOperators, extensionOperators].flatMap((find) =>
    find(manifests, options.releaseNamespace),
  );
  return analyse(manifests, standIns, {
    ...options,
    choices: { ...options.choices, hasOperator },
  });
}
