import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Inventory } from "../analysis/inventory.ts";
import { defaultScope, narrowest } from "../analysis/planning.ts";
import type { Chart } from "../chart/chart.ts";
import { renderOptions } from "../chart/render.ts";
import { copyChart, withScratch } from "../chart/scratch.ts";
import { studyChart } from "../chart/study.ts";
import type { RenderOptions } from "../helm/template.ts";
import { applyEdits } from "./apply-edits.ts";
import { requireNoRival, requireOperator, verify } from "./checks.ts";
import { changing } from "./edits.ts";
import { engineScript } from "./engine-script.ts";
import { coveredSubcharts, factsOf } from "./facts.ts";
import { hookFiles } from "./hook-files.ts";
import { injectedFiles, kindDrift } from "./injected-files.ts";
import { editNotes } from "./notes-line.ts";
import { preludesOf } from "./preludes.ts";
import { type Proposal, proposeFile } from "./proposal.ts";
import { shareOfRecordLimit } from "./record-size.ts";
import { proposeConfig, withKinds } from "./saved-config.ts";
import { proposeSchema, proposeValues, type Wishes } from "./values-edits.ts";
import type { GuardValues } from "./values-schema.ts";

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
export function prepareInjection(opened: Chart, options: InjectOptions): Promise<Injection> {
  const chart = withKinds(opened, options.kind ?? []);
  return withScratch(async (scratch) => {
    const copy = join(scratch, "chart");
    const injected = injectedFiles(chart.folder);
    copyChart(chart.folder, copy);
    // An old guard may read templates that have moved since.
    for (const file of injected.keys()) rmSync(join(copy, file));
    applyEdits(copy, changing([editNotes(copy, false)]));
    const rendering = { ...renderOptions(chart, options.render), namespace: "default" };
    const { inventory, guards: inner } = await studyChart(chart, rendering, { folder: copy });
    requireOperator(chart, inventory);
    if (!options.force && injected.size === 0) requireNoRival(inventory);

    const { proposal: config, wishes } = proposeConfig(chart, options, rendering);
    const fallbackScope =
      narrowest([defaultScope(inventory), ...inner.map(({ plan }) => plan.policy.scope)]) ?? "release";
    const { proposal: valuesProposal, values } = proposeValues(chart, wishes, fallbackScope);
    const facts = factsOf(inventory);
    const files = hookFiles(
      { ...facts, preludes: preludesOf(copy, facts.files) },
      values,
      coveredSubcharts(chart.name, inventory),
      engineScript(inventory.operators),
    );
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
    const recordShare = shareOfRecordLimit(copy, await verify(chart, copy, rendering, inventory));
    return { inventory, values, recordShare, proposals: changing(all), drift: kindDrift(injected, inventory) };
  });
}
