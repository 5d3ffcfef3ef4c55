import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { type Gate, gatesOf, switchesByName } from "../../chart/crd-switches.ts";
import { parseCrdsDuring } from "../../chart/crds-ahead.ts";
import { render } from "../../chart/render.ts";
import { type ChartSource, sourcesOf } from "../../chart/sources.ts";
import { kindsWrittenIn } from "../../chart/written-kinds.ts";
import type { AnalysisOptions } from "../../detect/analyse.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { crdsIn } from "../../detect/kinds/crds.ts";
import type { GroupKind } from "../../detect/parts/plurals.ts";
import { isUnseen } from "../../detect/scope/data-sign.ts";
import { inheritChoices } from "../../guard/inherited-choices.ts";
import { takeInventory } from "../../guard/inventory.ts";
import { hookFile } from "../../guard/names.ts";
import { guardsIn, type RenderedGuard } from "../../guard/rendered-guard.ts";
import type { ParsedAhead } from "../../helm/parse-manifests.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Manifest } from "../../model/manifest.ts";
import { subchartOf } from "../../model/manifest-source.ts";
import { CrdProbes } from "./crd-probes.ts";

export interface Inspection {
  inventory: Inventory;
  guards: RenderedGuard[];
  /** Everything rendered, the guards' objects too. */
  manifests: Manifest[];
}

export interface ChartInspection extends Inspection {
  sources: ChartSource[];
}

export interface InspectOptions {
  catalog?: boolean;
  /** Without them the order lacks what CRDs' schemas show. */
  schemas?: boolean;
  /** Renders again only if the first render leaves a doubt about the operator or about its guard. */
  quick?: boolean;
  /** A working copy of the chart. */
  folder?: string;
}

/** Renders a chart and analyses it. CRDs that these values leave out are found by rendering again. */
export async function inspectChart(
  chart: Chart,
  options: RenderOptions,
  { catalog, schemas, quick, folder = chart.folder }: InspectOptions = {},
): Promise<ChartInspection> {
  const ahead: ParsedAhead = new Map();
  const main = render(chart, options, folder, schemas, ahead);
  // A guard brings no CRD, and would render the chart's a second time.
  const set = [...(options.set ?? []), ...(existsSync(join(folder, hookFile)) ? ["finalizerGuard.enabled=false"] : [])];
  const probes = new CrdProbes({ ...options, set }, (other) => render(chart, other, folder, false), schemas);
  const looking = sourcesOf(folder).then(async (sources) => {
    const gates = gatesOf(sources);
    // What is off by default is rendered beside the chart itself, not after it.
    // A user's own values have often switched it on.
    const early = !quick && !options.oneOff?.flags.length;
    for (const gate of gates.filter(({ offByDefault }) => offByDefault && early).slice(0, 1)) probes.start(gate);
    if (schemas !== false) await parseCrdsDuring(main, sources, ahead);
    return { sources, gates };
  });
  const [rendering, looked] = await Promise.allSettled([main, looking]);
  // Helm says better than we can what is wrong with a chart.
  if (rendering.status === "rejected") throw rendering.reason;
  if (looked.status === "rejected") throw looked.reason;
  const manifests = rendering.value;
  const guards = guardsIn(manifests);
  const choices = inheritChoices(
    chart.config,
    guards.filter(({ manifest }) => subchartOf(manifest) !== ""),
  );
  const written = (): GroupKind[] => kindsWrittenIn(looked.value.sources);
  const analysis = { releaseNamespace: options.namespace ?? "default", choices, catalog, written };
  const settled = quick ? withoutProbes(manifests, guards, looked.value.gates, analysis) : undefined;
  const inventory = settled ?? (await withProbes(manifests, probes, looked.value, analysis));
  return { manifests, guards, inventory, sources: looked.value.sources };
}

/** Nothing if one render leaves a doubt about the operator or about its guard. */
function withoutProbes(
  manifests: Manifest[],
  guards: RenderedGuard[],
  gates: Gate[],
  analysis: AnalysisOptions,
): Inventory | undefined {
  const { choices = {} } = analysis;
  if (choices.order?.length) return undefined;
  const shipped = crdsIn(manifests).map(({ resource }) => resource);
  const unrendered = gates.flatMap(({ crds }) => crds).filter((name) => !shipped.includes(name));
  // A guard that drains all that lies behind the gates has been through this already.
  const drained = guards
    .flatMap(({ plan }) => plan.kinds)
    .filter(({ role }) => role === "managed")
    .map(({ resource }) => resource);
  const add = [...(choices.kinds?.add ?? []), ...unrendered.filter((name) => drained.includes(name))];
  const inventory = takeInventory(manifests, {
    ...analysis,
    choices: { ...choices, kinds: { ...choices.kinds, add } },
  });
  const covered =
    guards.length === 0 ||
    (drained.every((name) => shipped.includes(name) || add.includes(name)) &&
      unrendered.every((name) => drained.includes(name)));
  if (!covered || inventory.partial || inventory.operators.length === 0 || inventory.kinds.some(({ unsure }) => unsure))
    return undefined;
  return unrendered.length > 0 && guards.some((guard) => leavesScopeOpen(guard, inventory)) ? undefined : inventory;
}

/** Whether this guard's scope is earned may turn on a CRD that only a further render shows. */
function leavesScopeOpen({ plan, manifest }: RenderedGuard, inventory: Inventory): boolean {
  const sign = plan.policy.scope === "release" ? undefined : inventory.holdsData;
  // A sign of harm settles it, unless it may be that of the chart next to the guard's.
  return sign !== undefined && (isUnseen(sign) || subchartOf(manifest) !== "");
}

async function withProbes(
  manifests: Manifest[],
  probes: CrdProbes,
  { sources, gates }: { sources: ChartSource[]; gates: Gate[] },
  analysis: AnalysisOptions,
): Promise<Inventory> {
  const { choices = {} } = analysis;
  const { found } = probes;
  const shipped = crdsIn(manifests);
  const isKnown = (name: string): boolean => [...shipped, ...found].some(({ resource }) => resource === name);
  for (const gate of gates) if (!gate.crds.every(isKnown)) await probes.attempt(gate, isKnown);
  // The order may name a kind that only a further render brings.
  const soFar = takeInventory(manifests, { ...analysis, choices: { ...choices, order: [] }, switchedOff: found });
  const behindGates = found.length;
  const lacksSome = soFar.kinds.some(({ crd, role, unsure }) => !crd && (role === "managed" || unsure));
  if (behindGates === 0 && (shipped.length === 0 || lacksSome))
    for (const extra of switchesByName(sources)) await probes.attempt(extra, isKnown);
  return found.length === behindGates && !choices.order?.length
    ? soFar
    : takeInventory(manifests, { ...analysis, switchedOff: found });
}
