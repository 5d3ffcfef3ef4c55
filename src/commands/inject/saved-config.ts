import { join, relative, resolve } from "node:path";
import { stringify } from "yaml";
import type { Chart } from "../../chart/chart.ts";
import { customResource } from "../../chart/choices.ts";
import { type Config, configFile } from "../../chart/config.ts";
import { readText } from "../../chart/files.ts";
import { exitCodes, Failure } from "../../failure.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { authorshipOf, withChecksumHeader } from "./edits/checksum.ts";
import { type Proposal, proposeFile } from "./edits/proposal.ts";
import { fill } from "./templates/fill.ts";
import type { Wishes } from "./values/values-edits.ts";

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

function configText(config: Config): string {
  const choices = stringify({ version: 1, ...config }, { version: "1.1", lineWidth: 0 });
  return withChecksumHeader(fill("config.yaml", { choices }), (text) => `# ${text}`);
}

export function withKinds(chart: Chart, kinds: string[]): Chart {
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

/** Once its author has edited it, the configuration is only ever read. */
export function proposeConfig(
  chart: Chart,
  options: Wishes,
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
