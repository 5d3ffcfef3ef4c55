import { resolve } from "node:path";
import { unique } from "../collections.ts";
import { Failure } from "../failure.ts";
import { type ParsedAhead, parseManifests } from "../helm/parse-manifests.ts";
import { HelmError } from "../helm/run.ts";
import { type RenderOptions, template } from "../helm/template.ts";
import type { Manifest } from "../model/manifest.ts";
import { shellWord } from "../text.ts";
import type { Chart } from "./chart.ts";

/** `helm template` has failed. */
export class NotRendered extends Failure {
  /** The chart refuses the version of Kubernetes that it was rendered for. */
  get refusesKubernetes(): boolean {
    return kubeVersionRefusal.test(this.message);
  }
}

const kubeVersionRefusal = /requires kubeVersion/;

/** The configuration's values first, so that flags win. */
export function renderOptions({ folder, config }: Chart, flags: RenderOptions): RenderOptions {
  const saved = config.render ?? {};
  const both = (first: string[] = [], second: string[] = []): string[] =>
    unique([...first, ...second].reverse()).reverse();
  return {
    valueFiles: both(
      saved.valueFiles?.map((file) => resolve(folder, file)),
      // One file is saved once, however it is spelt. `-` is stdin.
      flags.valueFiles?.map((file) => (/^(-$|\w+:\/\/)/.test(file) ? file : resolve(file))),
    ),
    set: both(saved.set, flags.set),
    setString: both(saved.setString, flags.setString),
    apiVersions: both(saved.apiVersions, flags.apiVersions),
    releaseName: flags.releaseName ?? saved.releaseName,
    kubeVersion: flags.kubeVersion ?? saved.kubeVersion,
    namespace: flags.namespace,
    oneOff: flags.oneOff,
  };
}

/** `folder` may be a working copy of the chart. */
export async function render(
  chart: Chart,
  options: RenderOptions,
  folder = chart.folder,
  schemas = true,
  ahead?: ParsedAhead,
): Promise<Manifest[]> {
  if (chart.library) {
    throw new Failure(
      `${chart.shownAs} is a library chart, which is never installed`,
      "Run this on the application chart that uses it.",
    );
  }
  try {
    return parseManifests(await template(folder, options), schemas, ahead);
  } catch (error) {
    if (!(error instanceof HelmError)) throw error;
    throw new NotRendered(
      `${chart.shownAs} does not render: ${error.message.replaceAll(folder, chart.shownAs)}`,
      remedyFor(error, shellWord(chart.shownAs)),
    );
  }
}

function remedyFor({ message, remedy }: HelmError, chart: string): string {
  if (/missing in charts\/ directory/.test(message)) return `Fetch its dependencies: helm dependency build ${chart}`;
  if (kubeVersionRefusal.test(message)) return "Name a version that the chart accepts with --kube-version.";
  if (/ifMovedInjectAgain/.test(message) && /no template/.test(message))
    return `A template that the guard reads has moved. Run: helm finalizer-guard inject ${chart}`;
  return remedy;
}
