import { existsSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { dependencyUpdater } from "../../chart/dependencies.ts";
import { isPulled, withChart } from "../../chart/locate.ts";
import { isOn, only, pullFlags, without, wordsOf } from "../../helm/arguments.ts";
import type { HelmCall } from "../../helm/deploy.ts";
import { verify } from "../../helm/pull.ts";

/** Opens the chart as Helm would. `asItIs` gives Helm the very chart that was opened, and lets it pull no other. */
export async function withOriginal<T>(call: HelmCall, use: (chart: Chart, asItIs: HelmCall) => Promise<T>): Promise<T> {
  const { chart: reference, flags } = call;
  const pull = { flags: wordsOf(only(flags, pullFlags)), always: Boolean(only(flags, ["repo"]).at(-1)?.value) };
  const pulled = isPulled(reference, pull);
  if (!pulled && existsSync(reference) && isOn(flags, "verify"))
    await verify(reference, wordsOf(only(flags, ["keyring"])));
  return withChart(reference, pull, async (chart) => {
    if (!chart.archive && isOn(flags, "dependency-update")) await dependencyUpdater()(reference);
    if (!pulled || !chart.archive) return use(chart, call);
    // --generate-name goes by the file's name.
    const archive = join(dirname(chart.archive), /^\w[\w.-]*/.exec(basename(reference))?.[0] ?? "chart");
    renameSync(chart.archive, archive);
    return use(chart, { ...call, chart: archive, flags: without(flags, pullFlags) });
  });
}
