import { existsSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { withWorkingCopy } from "../../chart/copy.ts";
import { dependencyUpdater } from "../../chart/dependencies.ts";
import { isPulled, withChart } from "../../chart/locate.ts";
import { NotRendered } from "../../chart/render.ts";
import { isOn, only, pullFlags, without, wordsOf } from "../../helm/arguments.ts";
import type { HelmCall } from "../../helm/deploy.ts";
import { verify } from "../../helm/pull.ts";
import { readRelease, readUpgradeBase, type StoredRelease } from "../../helm/releases.ts";
import { type RenderOptions, valueFileFlags } from "../../helm/template.ts";
import type { Scope } from "../../model/plan.ts";
import { readGivenConfig } from "../inject/earlier-copy/given-config.ts";
import { applyEdits } from "../inject/edits/apply-edits.ts";
import { injectedFiles } from "../inject/templates/injected-files.ts";
import { mayNameGuard, renderFlags } from "./given-values.ts";
import { type Guarding, type GuardRequest, guardCopy, renderedScope } from "./guard-copy.ts";
import { chosen, earlierGuardOf, keptFile, keptText, storedFiles } from "./kept-choices.ts";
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
  /** The values switch the guard off. */
  switchedOff?: boolean;
  call: HelmCall;
  /** The same with a copy of the chart in any case, whose own check of upgrades stands back. */
  checkedCall: HelmCall;
  /** Absent for an install. */
  upgrade?: Record<"base" | "last", StoredRelease>;
}

/** Gets the chart, and guards a copy of it. Nothing in the cluster changes. */
export async function withInstallation<T>(
  request: InstallRequest,
  use: (installation: Installation) => Promise<T>,
): Promise<T> {
  const { config, valueFiles } = readGivenConfig(request.config);
  const given = { scope: request.scope, config };
  const { call } = request;
  const { flags } = call;
  const upgrade = await upgradeOf(call, request.namespace);
  if (call.command === "upgrade" && !upgrade && !isOn(flags, "install")) return use({ call, checkedCall: call });
  const reuse = upgrade && (await reuseOf(upgrade.base, flags));
  const earlier = upgrade && earlierGuardOf(upgrade.last);

  return withOriginal(call, (chart, asItIs) =>
    withWorkingCopy(chart, basename(call.chart), async (draft) => {
      // A guard that the chart brings along speaks for itself.
      const inherited = injectedFiles(draft.folder).size > 0 ? {} : earlier?.ofChart;
      const choices = chosen(earlier?.kept ?? inherited ?? {}, given);
      const values = [...(reuse ? [asValuesFlag(reuse.base)] : []), ...only(flags, renderFlags)];
      const oneOff = {
        flags: [...valueFileFlags(valueFiles), ...wordsOf(values)],
        releaseName: call.release,
        namespace: request.namespace,
      };
      const { guarding, render } = await guardForCluster(
        draft,
        { choices, original: chart.folder, render: { oneOff }, widest: earlier?.scope },
        request,
      );
      applyEdits(draft.folder, [{ file: keptFile, after: keptText(choices) }]);

      const named = mayNameGuard(flags);
      const scope = "scope" in guarding ? guarding.scope : choices.scope;
      const hasGuard = guarding.type !== "needless" && guarding.type !== "own-hook";
      // A guard that could not be changed takes its scope as a value.
      const unchanged = { given: { scope }, named: true };
      const pins =
        hasGuard && scope
          ? pinnedChoices({ given, named, scope, reuse, ...(!("scope" in guarding) && unchanged) })
          : [];
      const checkedCall = {
        ...call,
        chart: draft.folder,
        flags: [...without(flags, [...pullFlags, "dependency-update"]), ...pins],
      };
      const changed = guarding.type === "guarded" || pins.length > 0 || Object.keys(choices).length > 0;
      const installation = { guarding, call: changed ? checkedCall : asItIs, checkedCall, upgrade };
      if (!("scope" in guarding) || !(named || Object(reuse?.base).finalizerGuard)) return use(installation);
      const pinned = { ...oneOff, flags: [...(render.oneOff?.flags ?? []), ...wordsOf(only(pins, ["set"]))] };
      const actual = await renderedScope(draft, { oneOff: pinned });
      return use({ ...installation, guarding: { ...guarding, scope: actual ?? guarding.scope }, switchedOff: !actual });
    }),
  );
}

/** Nothing if Helm is going to install. */
async function upgradeOf({ command, release }: HelmCall, namespace: string): Promise<Installation["upgrade"]> {
  const last =
    command === "upgrade" && release ? await readRelease({ name: release, namespace }, storedFiles) : undefined;
  return last && last.status !== "uninstalled" ? { last, base: await readUpgradeBase(last, storedFiles) } : undefined;
}

/** Opens the chart as Helm would. `asItIs` gives Helm the very chart that was opened, and pulls no other. */
async function withOriginal<T>(call: HelmCall, use: (chart: Chart, asItIs: HelmCall) => Promise<T>): Promise<T> {
  const { chart: reference, flags } = call;
  const pull = { flags: wordsOf(only(flags, pullFlags)), always: Boolean(only(flags, ["repo"]).at(-1)?.value) };
  const pulled = isPulled(reference, pull);
  if (!pulled && existsSync(reference) && isOn(flags, "verify"))
    await verify(reference, wordsOf(only(flags, ["keyring"])));
  return withChart(reference, pull, async (chart) => {
    if (!chart.archive && isOn(flags, "dependency-update")) await dependencyUpdater()(reference);
    if (!pulled || !chart.archive) return use(chart, call);
    // --generate-name goes by the file's name.
    const archive = join(chart.archive, "..", basename(reference).replace(/[^\w.-].*/, "") || "chart");
    renameSync(chart.archive, archive);
    return use(chart, { ...call, chart: archive, flags: without(flags, pullFlags) });
  });
}

/** A chart may need what only a cluster has: a version, an API, or an object to look up. Asking for those takes time. */
async function guardForCluster(
  draft: Chart,
  request: GuardRequest,
  { capabilities }: InstallRequest,
): Promise<{ guarding: Guarding; render: RenderOptions }> {
  const attempt = async (more: string[]): ReturnType<typeof guardForCluster> => {
    const { oneOff } = request.render;
    const render = { oneOff: { ...oneOff, flags: [...(oneOff?.flags ?? []), ...more] } };
    return { guarding: await guardCopy(draft, { ...request, render }), render };
  };
  try {
    return await attempt([]);
  } catch (offline) {
    if (!(offline instanceof NotRendered)) throw offline;
    const flags = await capabilities().catch(() => Promise.reject(offline));
    return attempt(flags).catch((error: unknown) =>
      error instanceof NotRendered
        ? attempt([...flags, "--dry-run=server"]).catch(() => Promise.reject(error))
        : Promise.reject(error),
    );
  }
}
