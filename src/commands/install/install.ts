import { basename } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { withWorkingCopy } from "../../chart/copy.ts";
import { NotRendered } from "../../chart/render.ts";
import { Failure } from "../../failure.ts";
import { isOn, only, pullFlags, without, wordsOf } from "../../helm/arguments.ts";
import type { HelmCall } from "../../helm/deploy.ts";
import type { Word } from "../../helm/piped-input.ts";
import { readRelease, readUpgradeBase, type StoredRelease } from "../../helm/releases.ts";
import { type RenderOptions, valueFileFlags } from "../../helm/template.ts";
import type { Scope } from "../../model/plan.ts";
import { readGivenConfig } from "../inject/earlier-copy/given-config.ts";
import { applyEdits } from "../inject/edits/apply-edits.ts";
import { injectedFiles } from "../inject/templates/injected-files.ts";
import { mayNameGuard, renderFlags } from "./given-values.ts";
import { type Guarding, type GuardRequest, guardCopy, renderedScope } from "./guard-copy.ts";
import { chosen, earlierGuardOf, keptFile, keptText, storedFiles } from "./kept-choices.ts";
import { withOriginal } from "./original.ts";
import { asValuesFlag, pinnedChoices, reuseOf } from "./reused-values.ts";

export interface InstallRequest {
  /** Its piped values are held already. */
  call: HelmCall;
  namespace: string;
  scope?: Scope;
  /** A file. */
  config?: string;
  /** The flags of `helm template` that stand for the cluster. Asked only if the chart does not render without. */
  capabilities(): Promise<string[]>;
}

/** What Helm is to be run with. Its files exist only while `use` runs. */
export interface Installation {
  /** Absent if Helm is going to refuse the call anyway. */
  guarding?: Guarding;
  /** The scope that this run asks for, by its flag or its configuration. */
  wantedScope?: Scope;
  /** The values switch the guard off. */
  switchedOff?: boolean;
  call: HelmCall;
  /** The same with a copy of the chart in any case, whose own check of upgrades stands back. */
  checkedCall: HelmCall;
  /** The revision that Helm upgrades from, and the last of all. Absent for an install. */
  upgrade?: Record<"base" | "last", StoredRelease>;
}

/** Gets the chart, and guards a copy of it. Nothing in the cluster changes. */
export async function withInstallation<T>(
  request: InstallRequest,
  use: (installation: Installation) => Promise<T>,
): Promise<T> {
  const { call, namespace } = request;
  const upgrade = await upgradeOf(call, namespace);
  if (call.command === "upgrade" && !upgrade && !isOn(call.flags, "install")) return use({ call, checkedCall: call });
  return withOriginal(call, (original, asItIs) =>
    withWorkingCopy(original, basename(call.chart), async (draft) =>
      use(await prepare(request, { original, draft, asItIs }, upgrade)),
    ),
  );
}

/** Nothing if Helm is going to install. */
async function upgradeOf({ command, release }: HelmCall, namespace: string): Promise<Installation["upgrade"]> {
  const last =
    command === "upgrade" && release ? await readRelease({ name: release, namespace }, storedFiles) : undefined;
  return last && last.status !== "uninstalled" ? { last, base: await readUpgradeBase(last, storedFiles) } : undefined;
}

async function prepare(
  request: InstallRequest,
  { original, draft, asItIs }: { original: Chart; draft: Chart; asItIs: HelmCall },
  upgrade: Installation["upgrade"],
): Promise<Installation> {
  const { call, namespace } = request;
  const { config, valueFiles } = readGivenConfig(request.config);
  const given = { scope: request.scope, config };
  const ownGuard = injectedFiles(draft.folder).size > 0;
  const earlier = upgrade && earlierGuardOf(upgrade.last, ownGuard);
  const choices = chosen(earlier?.choices ?? {}, given);
  const reuse = upgrade && (await reuseOf(upgrade.base, call.flags));
  const values = wordsOf([...(reuse ? [asValuesFlag(reuse.base)] : []), ...only(call.flags, renderFlags)]);
  const renderWith = (flags: Word[]): RenderOptions => ({ oneOff: { flags, releaseName: call.release, namespace } });

  const guardWith = (more: string[]): Promise<Guarding> => {
    const render = renderWith([...valueFileFlags(valueFiles), ...values, ...more]);
    const guardRequest: GuardRequest = { choices, original: original.folder, render, widest: earlier?.scope };
    return guardCopy(draft, guardRequest);
  };
  const { guarding, forCluster } = await withWhatItNeeds(guardWith, request.capabilities);
  applyEdits(draft.folder, [{ file: keptFile, after: keptText(choices, ownGuard) }]);

  const named = mayNameGuard(call.flags);
  const scope = "scope" in guarding ? guarding.scope : ownGuard && (choices.scope ?? choices.config?.scope);
  const pins = scope ? pinnedChoices({ given, named, reuse, scope, unwritten: !("scope" in guarding) }) : [];
  const flags = [...without(call.flags, [...pullFlags, "dependency-update"]), ...pins];
  const checkedCall = { ...call, chart: draft.folder, flags };
  const changed = guarding.type === "guarded" || pins.length > 0 || Object.keys(choices).length > 0;
  const wantedScope = given.scope ?? config?.scope;
  const installation = { guarding, wantedScope, call: changed ? checkedCall : asItIs, checkedCall, upgrade };
  if (!("scope" in guarding) || !(named || Object(reuse?.base).finalizerGuard)) return installation;

  // Only a render tells what the values make of the guard.
  const actual = await renderedScope(draft, renderWith([...values, ...forCluster, ...wordsOf(only(pins, ["set"]))]));
  return { ...installation, guarding: { ...guarding, scope: actual ?? guarding.scope }, switchedOff: !actual };
}

/** A chart may need what only a cluster has: a version, an API, or an object to look up. Asking for those takes time. */
async function withWhatItNeeds(
  guardWith: (flags: string[]) => Promise<Guarding>,
  capabilities: () => Promise<string[]>,
): Promise<{ guarding: Guarding; forCluster: string[] }> {
  const attempt = (forCluster: string[]): Promise<{ guarding: Guarding; forCluster: string[] } | NotRendered> =>
    guardWith(forCluster).then(
      (guarding) => ({ guarding, forCluster }),
      (error: unknown) => (error instanceof NotRendered ? error : Promise.reject(error)),
    );
  const offline = await attempt([]);
  if (!(offline instanceof NotRendered)) return offline;
  // Without a cluster, the first fault is the one to tell.
  const flags = await capabilities().catch(() => undefined);
  const aware = flags ? await attempt(flags) : offline;
  if (!(aware instanceof NotRendered)) return aware;
  const looking = flags ? await attempt([...flags, "--dry-run=server"]) : aware;
  if (!(looking instanceof NotRendered)) return looking;
  throw aware.refusesKubernetes
    ? new Failure(aware.message, "Choose a version of the chart that supports the cluster.")
    : aware;
}
