import { rmSync } from "node:fs";
import { join } from "node:path";
import { customResource } from "../analysis/choices.ts";
import { deleteHooksIn } from "../analysis/delete-hooks.ts";
import { guardsIn } from "../analysis/guard-objects.ts";
import type { Inventory } from "../analysis/inventory.ts";
import { defaultScope, kindsToDrain, narrowest } from "../analysis/planning.ts";
import { subchartOf } from "../analysis/source.ts";
import type { Chart } from "../chart/chart.ts";
import { type Config, configFile } from "../chart/config.ts";
import { readText } from "../chart/files.ts";
import { render, renderOptions } from "../chart/render.ts";
import { copyChart, withScratch } from "../chart/scratch.ts";
import { studyChart } from "../chart/study.ts";
import { exitCodes, Failure } from "../failure.ts";
import type { RenderOptions } from "../helm/template.ts";
import { displayName, nameOf } from "../kube/objects.ts";
import { applyEdits, changing } from "./edits.ts";
import { engineScript } from "./engine-script.ts";
import { coveredSubcharts, factsOf } from "./facts.ts";
import { hookFiles, injectedFiles, kindDrift } from "./hook-files.ts";
import { editNotes } from "./notes-line.ts";
import { preludesOf } from "./preludes.ts";
import { configText, renderToSave } from "./saved-config.ts";
import { authorshipOf, lineEndOf, withLineFeeds } from "./seal.ts";
import { type Proposal, proposeSchema, proposeValues, type Wishes } from "./values-edits.ts";
import type { GuardValues } from "./values-schema.ts";

export interface InjectOptions extends Wishes {
  render: RenderOptions;
  force?: boolean;
  /** Added to `kinds.add` of the configuration. */
  kind?: string[];
}

export interface Injection {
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
    const { inventory, guards: inner } = await studyChart(chart, rendering, true, copy);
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
    await verify(chart, copy, rendering, inventory);
    return { inventory, values, proposals: changing(all), drift: kindDrift(injected, inventory) };
  });
}

export function requireNoConflict(proposals: Proposal[]): void {
  const conflicts = proposals.filter(({ conflict }) => conflict).map(({ file, conflict }) => `${file}: ${conflict}`);
  if (conflicts.length === 0) return;
  throw new Failure(
    `this would overwrite someone's work, so no file was changed\n${conflicts.join("\n")}`,
    "Move that work elsewhere, or give it up with --force.",
    exitCodes.refused,
  );
}

function withKinds(chart: Chart, kinds: string[]): Chart {
  const fresh = kinds.filter((kind) => !chart.config.kinds?.add?.includes(kind));
  if (fresh.length === 0) return chart;
  const malformed = fresh.find((kind) => !customResource.safeParse(kind).success);
  if (malformed)
    throw new Failure(
      `--kind ${malformed} is not PLURAL.GROUP`,
      "Give a CRD's name, such as kafkatopics.kafka.strimzi.io.",
    );
  const text = readText(join(chart.folder, configFile));
  if (text !== undefined && authorshipOf(text, configFile) !== "ours") {
    throw new Failure(
      `${configFile} is its author's, so --kind cannot be saved in it`,
      `List ${fresh.join(", ")} under kinds.add there.`,
      exitCodes.refused,
    );
  }
  return {
    ...chart,
    config: { ...chart.config, kinds: { ...chart.config.kinds, add: [...(chart.config.kinds?.add ?? []), ...fresh] } },
  };
}

function proposeFile({ folder }: Chart, file: string, text: string | undefined): Proposal {
  const before = readText(join(folder, file));
  if (before === undefined) return { file, after: text };
  if (withLineFeeds(before) === text) return { file, before, after: before };
  const conflict = { ours: undefined, edited: "it was edited", foreign: "inject did not write it" }[
    authorshipOf(before, file)
  ];
  return { file, before, after: text?.replaceAll("\n", lineEndOf(before)), conflict };
}

/** Once its author has edited it, the configuration is only ever read. */
function proposeConfig(
  chart: Chart,
  options: InjectOptions,
  rendering: RenderOptions,
): { proposal: Proposal; wishes: Wishes } {
  const { config } = chart;
  const wishes = {
    scope: options.scope ?? config.scope,
    image: options.image ?? config.image,
    namespaceGuard: options.namespaceGuard ?? config.namespaceGuard,
  };
  const before = readText(join(chart.folder, configFile));
  if (before === undefined || authorshipOf(before, configFile) === "ours") {
    const saved: Config = { ...config, ...wishes, render: renderToSave(chart, rendering) };
    return { proposal: proposeFile(chart, configFile, configText(saved)), wishes };
  }
  for (const key of ["scope", "image", "namespaceGuard"] as const) {
    if (config[key] !== undefined && config[key] !== wishes[key]) {
      throw new Failure(
        `${key} ${wishes[key]} contradicts ${configFile}, which says ${config[key]}`,
        `Change ${key} in ${configFile}.`,
        exitCodes.refused,
      );
    }
  }
  return { proposal: { file: configFile, before, after: before }, wishes };
}

function requireOperator({ shownAs }: Chart, inventory: Inventory): void {
  if (inventory.operators.length > 0) {
    if (kindsToDrain(inventory).some(({ role }) => role === "managed")) return;
    throw new Failure(
      `only a cluster can tell the kinds of the operator in ${shownAs}, and the hook's role has to name them`,
      "Name each with --kind PLURAL.GROUP. `helm finalizer-guard uninstall` needs no hook, and finds them itself.",
    );
  }
  throw new Failure(
    `${shownAs} has no operator: no workload in it may watch a custom resource of the chart's own`,
    `If values switch the operator on, pass them with -f or --set. If its CRDs come from elsewhere, name them with --kind PLURAL.GROUP. Otherwise it needs no guard.`,
  );
}

function requireNoRival(inventory: Inventory): void {
  const rival = deleteHooksIn(inventory).find(({ purpose }) => purpose === "drains" || purpose === "gates");
  if (!rival) return;
  throw new Failure(
    `the chart's own hook, ${displayName(nameOf(rival.manifest))}, already ${rival.purpose} the uninstall, and the guard would run ahead of its checks`,
    "Keep that hook, or remove it, or add the guard anyway with --force.",
    exitCodes.refused,
  );
}

/** The guard reads the chart's own templates, so only a render shows that it finds the operators. */
async function verify(chart: Chart, copy: string, rendering: RenderOptions, { operators }: Inventory): Promise<void> {
  const guarded = { ...chart, shownAs: `${chart.shownAs}, with the guard added,` };
  const manifests = await render(
    guarded,
    { ...rendering, set: [...(rendering.set ?? []), "finalizerGuard.enabled=true"] },
    copy,
  );
  const found = guardsIn(manifests).find(({ manifest }) => subchartOf(manifest) === "")?.plan.operators;
  if (!found)
    throw new Failure(
      "Helm does not render the guard's templates",
      "Make sure that .helmignore matches nothing in templates/finalizer-guard.",
    );
  const missed = operators.find(
    ({ id, kind, name }) =>
      !found.some((operator) => operator.kind === kind && (operator.id === id || operator.name === name)),
  );
  if (missed) {
    throw new Failure(
      `the guard cannot find ${displayName(missed)} in ${missed.manifest.source}`,
      "Move that workload into a template of its own.",
    );
  }
}
