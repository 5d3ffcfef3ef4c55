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

export interface StudyOptions {
  catalog?: boolean;
  /** Without them the order lacks what CRDs' schemas show. */
  schemas?: boolean;
  /** Renders again only if the first render leaves a doubt about the operator or about its guard. */
  quick?: boolean;
  /** A working copy of the chart. */
  folder?: string;
}

const mostProbes = 6;

/** Renders a chart and analyses it. CRDs that these values leave out are found by rendering again. */
export async function studyChart(
  chart: Chart,
  options: RenderOptions,
  { catalog, schemas, quick, folder = chart.folder }: StudyOptions = {},
): Promise<Study> {
  const main = render(chart, options, folder, schemas);
  const probe = prober((extra) => render(chart, combine(options, extra), folder, schemas));
  const looking = sourcesOf(folder).then((sources) => {
    const gates = gatesOf(sources);
    // What is off by default is rendered beside the chart itself, not after it.
    for (const gate of gates.filter(({ offByDefault }) => offByDefault && !quick).slice(0, 1)) probe(gate);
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
  const analysis: AnalysisOptions = { home: options.namespace ?? "default", choices, catalog };

  const crds = crdsIn(manifests);
  const shipped = crds.length;
  const has = (name: string): boolean => crds.some(({ resource }) => resource === name);
  const tried = new Set<string>();
  const attempt = async (extra: Switch): Promise<void> => {
    if (tried.add(describeSwitch(extra)).size <= mostProbes)
      crds.push(...(await probe(extra)).filter(({ resource }) => !has(resource)));
  };
  // The order may name a kind that only a further render brings.
  const soFar = (order: string[][] | undefined): Inventory =>
    analyse(manifests, { ...analysis, choices: { ...choices, order }, switchedOff: crds.slice(shipped) });
  const unrendered = looked.value.gates.flatMap((gate) => gate.crds).filter((name) => !has(name));
  if (quick && !choices.order?.length) {
    // A guard that drains all that lies behind the gates has been through this already.
    const drained = guards
      .flatMap(({ plan }) => plan.kinds)
      .filter(({ role }) => role === "managed")
      .map(({ resource }) => resource);
    const add = [...(choices.kinds?.add ?? []), ...unrendered.filter((name) => drained.includes(name))];
    const inventory = analyse(manifests, { ...analysis, choices: { ...choices, kinds: { ...choices.kinds, add } } });
    const covered =
      guards.length === 0 ||
      (drained.every((name) => has(name) || add.includes(name)) && unrendered.every((name) => drained.includes(name)));
    if (covered && inventory.operators.length > 0 && !inventory.kinds.some(({ unsure }) => unsure))
      return { manifests, guards, inventory };
  }
  for (const gate of looked.value.gates) if (!gate.crds.every(has)) await attempt(gate);
  const inventory = soFar([]);
  const known = crds.length;
  const lacksSome = inventory.kinds.some(({ crd, role, unsure }) => !crd && (role === "managed" || unsure));
  if (known === 0 || (known === shipped && lacksSome)) {
    for (const extra of switchesByName(looked.value.sources)) await attempt(extra);
  }
  return {
    manifests,
    guards,
    inventory: crds.length === known && !choices.order?.length ? inventory : soFar(choices.order),
  };
}

/** Analyses YAML that was rendered elsewhere. */
export function studyRendered(
  text: string,
  name: string,
  config: Config,
  { catalog, schemas }: StudyOptions = {},
): Study {
  const manifests = parseManifests(text, schemas);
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

/** Renders once for each switch. It is only a guess that something is a switch, and the chart may refuse it. */
function prober(renderWith: (extra: Switch) => Promise<Manifest[]>): (extra: Switch) => Promise<Crd[]> {
  const probes = new Map<string, Promise<Crd[]>>();
  return (extra) => {
    const switchedOnBy = describeSwitch(extra);
    const found =
      probes.get(switchedOnBy) ??
      renderWith(extra).then(
        (manifests) => crdsIn(manifests).map((crd) => ({ ...crd, switchedOnBy })),
        () => [],
      );
    probes.set(switchedOnBy, found);
    return found;
  };
}
