import type { Inventory } from "../../detect/inventory.ts";
import { defaultScope, narrowest } from "../../detect/planning.ts";
import type { RenderedGuard } from "../../guard/rendered-guard.ts";
import { listOf } from "../../model/manifest.ts";
import { defaultTimeoutSeconds, type Policy } from "../../model/plan.ts";

export function policyOf(guards: RenderedGuard[], inventory: Inventory, wishes: Partial<Policy>): Policy {
  const stored = guards.map(({ plan }) => plan.policy);
  const allSay = (holds: (policy: Policy) => boolean): boolean => stored.length > 0 && stored.every(holds);
  const selectors = stored.map(({ selector }) => selector ?? {});
  const terms = selectors.flatMap(({ matchLabels = {}, matchExpressions }) => [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, operator: "In", values: [String(value)] })),
    ...listOf(matchExpressions),
  ]);
  return {
    scope: wishes.scope ?? narrowest(stored.map(({ scope }) => scope)) ?? defaultScope(inventory),
    purge: wishes.purge ?? allSay(({ purge }) => purge),
    includeOlder: wishes.includeOlder ?? false,
    onStrand: wishes.onStrand ?? (allSay(({ onStrand }) => onStrand === "warn") ? "warn" : "abort"),
    olderOnlyWarns: false,
    dryRun: wishes.dryRun ?? false,
    timeoutSeconds:
      wishes.timeoutSeconds ??
      (stored.length > 0 ? Math.max(...stored.map(({ timeoutSeconds }) => timeoutSeconds)) : defaultTimeoutSeconds),
    selector: { matchExpressions: terms },
  };
}
