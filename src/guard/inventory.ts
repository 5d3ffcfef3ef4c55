import { type AnalysisOptions, analyse } from "../detect/analyse.ts";
import type { Inventory } from "../detect/inventory.ts";
import type { Manifest } from "../model/manifest.ts";
import { subscribedOperators } from "../olm/subscribed-operators.ts";
import { isGuardObject } from "./names.ts";

/** What rendered manifests hold apart from their guards, with the operators that OLM installs for them. */
export function takeInventory(rendered: Manifest[], options: AnalysisOptions): Inventory {
  const manifests = rendered.filter((manifest) => !isGuardObject(manifest));
  return analyse(manifests, subscribedOperators(manifests, options.releaseNamespace), options);
}
