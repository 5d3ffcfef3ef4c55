import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { renderOptions } from "../../chart/render.ts";
import { copyChart, withScratch } from "../../chart/scratch.ts";
import { sourcesOf } from "../../chart/sources.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { defaultScope, narrowest } from "../../detect/planning.ts";
import { engineScript } from "../../guard/engine-script.ts";
import { factsFile } from "../../guard/names.ts";
import type { GuardValues } from "../../guard/values.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { applyEdits } from "./edits/apply-edits.ts";
import { changing } from "./edits/edits.ts";
import { type Proposal, proposeFile } from "./edits/proposal.ts";
import { requireOperator } from "./guardable.ts";
import { shareOfRecordLimit } from "./record-size.ts";
import { requireNoRival } from "./rival-hook.ts";
import { proposeConfig, withKinds } from "./saved-config.ts";
import { factsOf } from "./templates/facts.ts";
import { hookFiles } from "./templates/hook-files.ts";
import { injectedFiles, kindDrift } from "./templates/injected-files.ts";
import { editNotes } from "./templates/notes-line.ts";
import { requireGuardRenders } from "./trial-render.ts";
import { proposeSchema, proposeValues, type Wishes } from "./values/values-edits.ts";

export interface InjectOptions extends Wishes {
  render: RenderOptions;
  force?: boolean;
  /** Added to `kinds.add` of the configuration. */
  kind?: string[];
}

export interface Injection {
  /** About how much of the 1 MiB that a release record may take this chart needs. */
  recordShare: number;
  /** How the guard that is there differs in its kinds. */
  drift: { added: string[]; removed: string[] };
  inventory: Inventory;
  values: GuardValues;
  /** Only those that change something. */
  proposals: Proposal[];
}

/** Works out every edit, and tries them on a copy. The chart itself is not touched. */
export function planInjection(opened: Chart, options: InjectOptions): Promise<Injection> {
  const chart = withKinds(opened, options.kind ?? []);
  return withScratch(async (scratch) => {
    const copy = join(scratch, "chart");
    const injected = injectedFiles(chart.folder);
    copyChart(chart.folder, copy);
    // An old guard may read templates that have moved since.
    for (const file of injected.keys()) rmSync(join(copy, file));
    applyEdits(copy, changing([editNotes(copy, false)]));
    const rendering = { ...renderOptions(chart, options.render), namespace: "default" };
    const sources = await sourcesOf(copy);
    // A subchart's guard has to be rendered to hand its choices over, also if the values switch it off.
    const switchesOn = sources
      .filter(({ files }) => files.has(factsFile))
      .map(({ prefix }) => `${prefix}finalizerGuard.enabled=true`);
    const { inventory, guards: inner } = await inspectChart(
      chart,
      { ...rendering, set: [...(rendering.set ?? []), ...switchesOn] },
      { folder: copy },
    );
    requireOperator(chart, inventory);
    if (!options.force && injected.size === 0) requireNoRival(inventory);

    const { proposal: config, wishes } = proposeConfig(chart, options, rendering);
    const fallbackScope =
      narrowest([defaultScope(inventory), ...inner.map(({ plan }) => plan.policy.scope)]) ?? "release";
    const { proposal: valuesProposal, values } = proposeValues(chart, wishes, fallbackScope);
    const files = hookFiles(factsOf(inventory, sources, inner), values, chart.name, engineScript());
    const hook = [...new Set([...files.keys(), ...injected.keys()])].map((file) =>
      proposeFile(chart, file, files.get(file)),
    );
    const all = [
      ...hook,
      valuesProposal,
      proposeSchema(chart),
      editNotes(chart.folder, values.namespaceGuard === true),
      config,
    ];

    applyEdits(
      copy,
      all.filter(({ after }) => after !== undefined).map((edit) => ({ ...edit, before: undefined })),
    );
    const recordShare = shareOfRecordLimit(copy, await requireGuardRenders(chart, copy, rendering, inventory));
    return { inventory, values, recordShare, proposals: changing(all), drift: kindDrift(injected, inventory) };
  });
}
