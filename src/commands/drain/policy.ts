import type { Inventory } from "../../detect/inventory.ts";
import { defaultScope, narrowest } from "../../detect/planning.ts";
import { exitCodes, Failure } from "../../failure.ts";
import type { RenderedGuard } from "../../guard/rendered-guard.ts";
import type { StoredChoices } from "../../guard/stored-choices.ts";
import { listOf } from "../../model/manifest.ts";
import { defaultTimeoutSeconds, type Policy } from "../../model/plan.ts";

/** Flags win. Otherwise the narrowest of all that was stored holds, and the earned scope for what none of it covers. */
export function policyOf(
  { policies: stored, coversAll, faults }: StoredChoices,
  guards: RenderedGuard[],
  inventory: Pick<Inventory, "operators" | "holdsData">,
  wishes: Partial<Policy>,
): Policy {
  const allSay = (holds: (policy: Partial<Policy>) => boolean): boolean => stored.length > 0 && stored.every(holds);
  const selectors = stored.map(({ selector }) => selector ?? {});
  const terms = selectors.flatMap(({ matchLabels = {}, matchExpressions }) => [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...listOf(matchExpressions),
  ]);
  const guarded = guards.flatMap(({ plan }) => plan.operators.map(({ name }) => name));
  const covered = coversAll || (guards.length > 0 && inventory.operators.every(({ name }) => guarded.includes(name)));
  const chosen = [...stored.flatMap(({ scope }) => scope ?? []), ...(covered ? [] : [defaultScope(inventory)])];
  const timeouts = stored.flatMap(({ timeoutSeconds }) => timeoutSeconds ?? []);
  return {
    scope: wishes.scope ?? (faults.length > 0 ? undefined : narrowest(chosen)) ?? "release",
    purge: wishes.purge ?? allSay(({ purge }) => purge === true),
    includeOlder: wishes.includeOlder ?? false,
    onStrand: wishes.onStrand ?? (allSay(({ onStrand }) => onStrand === "warn") ? "warn" : "abort"),
    olderOnlyWarns: false,
    dryRun: wishes.dryRun ?? stored.some(({ dryRun }) => dryRun),
    timeoutSeconds: wishes.timeoutSeconds ?? (timeouts.length > 0 ? Math.max(...timeouts) : defaultTimeoutSeconds),
    selector: { matchExpressions: terms },
    orphan: wishes.orphan,
  };
}

/** Whoever did not ask for a dry run must not take one for done. */
export function requireNoStoredDryRun(
  { dryRun }: Policy,
  wishes: Partial<Policy>,
  again?: (flag: string) => string,
): void {
  if (dryRun && !wishes.dryRun)
    throw new Failure(
      "the release's values set finalizerGuard.dryRun, so nothing was deleted",
      again ? `To go ahead: ${again("--no-dry-run")}` : "To go ahead, run this again with --no-dry-run.",
      exitCodes.refused,
    );
}
