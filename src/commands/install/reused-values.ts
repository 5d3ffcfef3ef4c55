import { isWider } from "../../detect/planning.ts";
import { parseImage } from "../../guard/image.ts";
import { type HelmArgument, isOn, only, valueFlags } from "../../helm/arguments.ts";
import { readUserValues, type StoredRelease } from "../../helm/releases.ts";
import type { Scope } from "../../model/plan.ts";
import type { KeptChoices } from "./kept-choices.ts";

/** The values that an upgrade takes over from the release. */
export interface Reuse {
  /** `all` has the old chart's defaults too. `implied` is Helm's way when no value is given. */
  how: "all" | "user" | "implied";
  user: Record<string, unknown>;
  /** What lies below the given values. */
  base: unknown;
}

export async function reuseOf(stored: StoredRelease, flags: HelmArgument[]): Promise<Reuse | undefined> {
  if (isOn(flags, "reset-values")) return undefined;
  const how = isOn(flags, "reuse-values")
    ? "all"
    : isOn(flags, "reset-then-reuse-values")
      ? "user"
      : only(flags, valueFlags).length === 0 && "implied";
  if (!how) return undefined;
  const user = JSON.parse(await readUserValues(stored)) ?? {};
  return { how, user, base: how === "all" ? stored.values : user };
}

export function asValuesFlag(values: unknown): HelmArgument {
  return { flag: "values", words: [{ prefix: "--values=", bytes: Buffer.from(JSON.stringify(values)) }] };
}

export interface Pinning {
  /** The flags of this run. */
  given: Pick<KeptChoices, "scope" | "config">;
  /** The scope that the guard is to have. */
  scope: Scope;
  /** The chart's own guard was left as it is, so its values.yaml does not have that scope. */
  unwritten?: boolean;
  reuse?: Reuse;
  /** The values of this run may say something to the guard. */
  named: boolean;
}

/** A choice goes into the copy's values.yaml, which given and reused values outweigh. Then it has to be a value too. */
export function pinnedChoices({
  given: { scope: flag, config = {} },
  scope,
  reuse,
  named,
  unwritten,
}: Pinning): HelmArgument[] {
  const guardIn = (values: unknown): { scope?: Scope } | undefined => Object(values).finalizerGuard;
  const reused = guardIn(reuse?.base);
  if (!named && !reused && !unwritten) return [];
  // A chart's default must not keep a scope that is no longer earned, or was not chosen. The user's own value stands.
  const wider = reused?.scope && isWider(reused.scope, scope);
  const stale = !named && !guardIn(reuse?.user)?.scope && (wider || unwritten);
  const image = Object.entries(config.image ? parseImage(config.image) : {});
  const words = [
    ...(flag || config.scope || stale ? [`--set=finalizerGuard.scope=${scope}`] : []),
    ...(config.namespaceGuard === undefined ? [] : [`--set=finalizerGuard.namespaceGuard=${config.namespaceGuard}`]),
    ...image.map(([key, value]) => `--set-string=finalizerGuard.image.${key}=${value}`),
  ];
  if (words.length === 0) return [];
  // With any value given, Helm no longer reuses the old ones unasked.
  return [...(reuse?.how === "implied" ? [asValuesFlag(reuse.user)] : []), { flag: "set", words }];
}
