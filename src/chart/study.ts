import { type AnalysisOptions, analyse } from "../analysis/analyse.ts";
import { type Crd, crdsIn } from "../analysis/crds.ts";
import { guardsIn, type RenderedGuard } from "../analysis/guard-objects.ts";
import { inheritChoices } from "../analysis/inherited-choices.ts";
import type { Inventory } from "../analysis/inventory.ts";
import { listOf, type Manifest, parseManifests } from "../analysis/manifests.ts";
import { isBinding } from "../analysis/rbac.ts";
import { subchartOf } from "../analysis/source.ts";
import { Failure } from "../failure.ts";
import type { RenderOptions } from "../helm/template.ts";
import type { Chart } from "./chart.ts";
import type { Config } from "./config.ts";
import { describeSwitch, gatesOf, type Switch, switchesByName } from "./crd-switches.ts";
import { render } from "./render.ts";
import { sourcesOf } from "./sources.ts";

export interface Study {
  inventory: Inventory;
  guards: RenderedGuard[];
  /** Everything rendered, the guards' objects too. */
  manifests: Manifest[];
}

const mostProbes = 6;

/** Renders a chart and analyses it. CRDs that these values leave out are found by rendering again. */
export async function studyChart(
  chart: Chart,
  options: RenderOptions,
  catalog = true,
  folder = chart.folder,
): Promise<Study> {
  const manifests = await render(chart, options, folder);
  const guards = guardsIn(manifests);
  const choices = inheritChoices(
    chart.config,
    guards.filter(({ manifest }) => subchartOf(manifest) !== ""),
  );
  const analysis: AnalysisOptions = { home: options.namespace ?? "default", choices, catalog };
  // The order may name a kind that only a second render brings.
  const first = analyse(manifests, { ...analysis, choices: { ...choices, order: [] } });
  const known = crdsIn(manifests);
  const sources = await sourcesOf(folder);
  const lacksCrds =
    first.kinds.some(({ crd, role, unsure }) => !crd && (role === "managed" || unsure)) || known.length === 0;
  const switches = [
    ...gatesOf(
      sources,
      known.map(({ resource }) => resource),
    ),
    ...(lacksCrds ? switchesByName(sources) : []),
  ];
  const switchedOff = await crdsBehind(switches, known, (extra) => render(chart, combine(options, extra), folder));
  const settled = switchedOff.length === 0 && !choices.order?.length;
  return { manifests, guards, inventory: settled ? first : analyse(manifests, { ...analysis, switchedOff }) };
}

/** Analyses YAML that was rendered elsewhere. */
export function studyRendered(text: string, name: string, config: Config, catalog = true): Study {
  const manifests = parseManifests(text);
  if (manifests.length === 0)
    throw new Failure(
      `${name} holds no Kubernetes objects`,
      "Pass it what `helm template --include-crds` prints, and check that this succeeded.",
    );
  return {
    manifests,
    guards: guardsIn(manifests),
    inventory: analyse(manifests, {
      home: homeOf(manifests, process.env.HELM_NAMESPACE || "default"),
      choices: config,
      catalog,
    }),
  };
}

/** Objects without a namespace land in the release's, which shows in bindings to accounts that name none. */
export function homeOf(manifests: Manifest[], fallback: string): string {
  const homeless = manifests
    .filter(({ kind, metadata }) => kind === "ServiceAccount" && !metadata.namespace)
    .map(({ metadata }) => metadata.name);
  const subjects = manifests
    .filter(isBinding)
    .flatMap((binding) => listOf(binding.subjects))
    .filter(({ namespace }) => namespace);
  const subject = subjects.find(({ name }) => homeless.includes(String(name))) ?? subjects[0];
  return String(subject?.namespace ?? fallback);
}

function combine(options: RenderOptions, { set, apiVersions }: Switch): RenderOptions {
  return {
    ...options,
    set: [...(options.set ?? []), ...set],
    apiVersions: [...(options.apiVersions ?? []), ...apiVersions],
  };
}

async function crdsBehind(
  switches: Switch[],
  known: Crd[],
  renderWith: (extra: Switch) => Promise<Manifest[]>,
): Promise<Crd[]> {
  const distinct = [...new Map(switches.map((one) => [describeSwitch(one), one]))].slice(0, mostProbes);
  const renders = await Promise.all(
    distinct.map(async ([switchedOnBy, extra]) => {
      // It is only a guess that this is a switch, and the chart may refuse it.
      const manifests = await renderWith(extra).catch((error: unknown) => {
        if (error instanceof Failure) return [];
        throw error;
      });
      return crdsIn(manifests).map((crd) => ({ ...crd, switchedOnBy }));
    }),
  );
  return renders
    .flat()
    .filter((crd, index, all) => [...known, ...all.slice(0, index)].every(({ resource }) => resource !== crd.resource));
}
