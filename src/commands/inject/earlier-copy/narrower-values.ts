import { isDeepStrictEqual } from "node:util";
import { distinct } from "../../../collections.ts";
import type { GuardValues } from "../../../guard/values.ts";
import { scopes } from "../../../model/plan.ts";

/** For each value that decides how much is deleted or stranded: its settings, the narrowest first. */
const narrowestFirst: Record<string, readonly unknown[]> = {
  enabled: [false, true],
  scope: scopes,
  purge: [false, true],
  onStrand: ["abort", "warn"],
  dryRun: [true, false],
  namespaceGuard: [true, false],
  argocd: [false, true],
  clusterWide: [false, "auto", true],
};

type Values = Record<string, unknown>;

export interface Overruled {
  key: string;
  was: unknown;
  is: unknown;
}

/** Where both speak, the narrower wins. Where neither is narrower, the earlier copy does. */
export function narrowerValues(
  earlier: GuardValues,
  upstream: GuardValues,
): { values: GuardValues; overruled: Overruled[] } {
  const overruled: Overruled[] = [];
  const merge = (ours: Values, theirs: Values): Values => {
    const merged = { ...theirs, ...ours };
    for (const [key, was] of Object.entries(ours)) {
      const is = theirs[key];
      const settings = narrowestFirst[key];
      if (is === undefined) continue;
      if (key === "rbac" || key === "networkPolicy") merged[key] = merge(was as Values, is as Values);
      if (key === "selector") merged[key] = bothSelectors(earlier.selector, upstream.selector);
      if (settings && settings.indexOf(is) < settings.indexOf(was)) {
        merged[key] = is;
        overruled.push({ key, was, is });
      }
    }
    return merged;
  };
  return { values: merge(earlier, upstream), overruled };
}

/** The values that differ from `base`. */
export function changesTo(base: Values, values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => !isDeepStrictEqual(value, base[key])));
}

/** Matches only what both match. */
function bothSelectors(first: GuardValues["selector"] = {}, second: GuardValues["selector"] = {}): object {
  const matchLabels = { ...second.matchLabels, ...first.matchLabels };
  const clashing = Object.entries(second.matchLabels ?? {}).filter(([key, value]) => matchLabels[key] !== value);
  const matchExpressions = distinct([
    ...(first.matchExpressions ?? []),
    ...(second.matchExpressions ?? []),
    ...clashing.map(([key, value]) => ({ key, operator: "In", values: [String(value)] })),
  ]);
  return {
    ...(Object.keys(matchLabels).length > 0 && { matchLabels }),
    ...(matchExpressions.length > 0 && { matchExpressions }),
  };
}
