import { join, relative, resolve } from "node:path";
import { stringify } from "yaml";
import type { Chart } from "../../chart/chart.ts";
import { customResource } from "../../chart/choices.ts";
import { type Config, configFile, parseConfig } from "../../chart/config.ts";
import { readText } from "../../chart/files.ts";
import { narrowest } from "../../detect/planning.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { defaultImage, sameRepository } from "../../guard/image.ts";
import { fill } from "../../guard/library/fill.ts";
import { authorshipOf, sealedConfig } from "../../guard/seal.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { type Proposal, proposeFile } from "./edits/proposal.ts";
import { valuesFile } from "./values/values-block.ts";
import type { Wishes } from "./values/values-edits.ts";
import { isByHand, type WrittenValues } from "./values/written-values.ts";

// The file is committed and packaged with the chart.
const credential = /(password|passwd|secret|token|credentials?|(api|access|private|license)_?key)["\]]*=/i;

export function holdsCredential(assignment: string): boolean {
  return credential.test(assignment);
}

/** What a later run needs to render the chart in the same way. */
function renderToSave({ folder }: Chart, options: RenderOptions): Config["render"] {
  const render = {
    valueFiles: options.valueFiles
      ?.filter((file) => !/^(\/dev\/|\/proc\/|-$|\w+:\/\/)/.test(file))
      .map((file) => relative(folder, resolve(file)).replaceAll("\\", "/")),
    set: options.set?.filter((assignment) => !holdsCredential(assignment)),
    setString: options.setString?.filter((assignment) => !holdsCredential(assignment)),
    apiVersions: options.apiVersions,
    releaseName: options.releaseName,
    kubeVersion: options.kubeVersion,
  };
  const given = Object.entries(render).filter(([, value]) => value?.length);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function configText(config: Config): string {
  // In the order in which it is read, or the next run would rewrite it.
  const choices = stringify(parseConfig(JSON.stringify({ ...config, version: 1 })), { version: "1.1", lineWidth: 0 });
  return sealedConfig(fill("config.yaml", { choices }));
}

export function requireKinds(kinds: string[]): void {
  const malformed = kinds.find((kind) => !customResource.safeParse(kind).success);
  if (malformed)
    throw new Failure(
      `--kind ${malformed} is not PLURAL.GROUP`,
      "Give a CRD's name, such as kafkatopics.kafka.strimzi.io.",
    );
}

export function withKinds(chart: Chart, kinds: string[]): Chart {
  const fresh = kinds.filter((kind) => !chart.config.kinds?.add?.includes(kind));
  if (fresh.length === 0) return chart;
  requireKinds(fresh);
  const text = readText(join(chart.folder, configFile));
  if (text !== undefined && authorshipOf(text, configFile) !== "ours") {
    throw new Failure(
      `${configFile} was written or edited by hand, so --kind cannot be saved in it`,
      `List ${fresh.join(", ")} under kinds.add there.`,
      exitCodes.refused,
    );
  }
  return {
    ...chart,
    config: { ...chart.config, kinds: { ...chart.config.kinds, add: [...(chart.config.kinds?.add ?? []), ...fresh] } },
  };
}

/** Once its author has edited it, the configuration is only ever read. */
export function proposeConfig(
  chart: Chart,
  written: WrittenValues,
  options: Wishes,
  rendering: RenderOptions,
): { proposal: Proposal; wishes: Wishes } {
  const { config } = chart;
  const before = readText(join(chart.folder, configFile));
  const ours = before === undefined || authorshipOf(before, configFile) === "ours";
  const edits = editsOver(config, written);
  const chosen = {
    scope: options.scope ?? edits.scope ?? config.scope,
    image: options.image ?? edits.image ?? config.image,
    namespaceGuard: options.namespaceGuard ?? edits.namespaceGuard ?? config.namespaceGuard,
  };
  const { defaultOff, earnScopeAgain } = options;
  // A bumped tag stands in values.yaml, and asks for no change here.
  const image = options.image ?? (isBumped(config, written) ? undefined : chosen.image);
  const wishes = { ...chosen, image, defaultOff, earnScopeAgain };
  if (ours) {
    const saved: Config = { ...config, ...chosen, render: renderToSave(chart, rendering) };
    return { proposal: proposeFile(chart, configFile, configText(saved)), wishes };
  }
  for (const key of ["scope", "image", "namespaceGuard"] as const) {
    if (config[key] === undefined || config[key] === chosen[key]) continue;
    const flag = {
      scope: `--scope ${config.scope}`,
      image: `--image ${config.image}`,
      namespaceGuard: "--no-namespace-guard",
    };
    const byFlag = options[key] !== undefined;
    throw new Failure(
      `${key} ${chosen[key]}${byFlag ? "" : ` in ${valuesFile}`} contradicts ${configFile}, which says ${config[key]}`,
      `Change ${key} in ${configFile}${byFlag ? "" : `, or give up the edit with ${flag[key]} --force`}.`,
      exitCodes.refused,
    );
  }
  return { proposal: { file: configFile, before, after: before }, wishes };
}

function isBumped({ image }: Config, written: WrittenValues): boolean {
  const edited = isByHand(written) && written.values.image !== undefined;
  return edited && image !== undefined && sameRepository(image, written.chosenImage ?? defaultImage);
}

/** What was edited in the values and would be lost to the configuration. Only a flag may undo that. */
function editsOver(config: Config, written: WrittenValues): Wishes {
  if (!isByHand(written)) return {};
  const { scope, namespaceGuard } = written.values;
  return {
    scope: config.scope && narrowest([config.scope, scope ?? config.scope]),
    image: config.image && !isBumped(config, written) ? written.chosenImage : undefined,
    namespaceGuard: config.namespaceGuard === false && namespaceGuard ? true : undefined,
  };
}
