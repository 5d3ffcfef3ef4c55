import { isDeepStrictEqual } from "node:util";
import type { Word } from "./piped-input.ts";
import { helm } from "./run.ts";

export interface RenderOptions {
  valueFiles?: string[];
  set?: string[];
  setString?: string[];
  releaseName?: string;
  namespace?: string;
  kubeVersion?: string;
  apiVersions?: string[];
  /** What holds for this run alone, and is never saved in a chart. `flags` go to Helm as they are. */
  oneOff?: { flags: Word[]; releaseName?: string; namespace?: string };
}

// Each build of Helm assumes another version, and what inject writes must not depend on that.
const defaultKubeVersion = "1.34.0";

/** Helm reads this flag as a line of CSV. */
export function valueFileFlags(files: string[] = []): string[] {
  return files.map((file) => `--values="${file.replaceAll('"', '""')}"`);
}

let ahead: { words: Word[]; text: Promise<string> } | undefined;

/** Starts a render that `template` is likely to be asked for. Loading this program takes as long as Helm does. */
export function templateAhead(folder: string, options: RenderOptions): void {
  ahead = { words: wordsFor(folder, options), text: template(folder, options) };
  ahead.text.catch(() => undefined);
}

export function template(folder: string, options: RenderOptions): Promise<string> {
  const words = wordsFor(folder, options);
  if (ahead && isDeepStrictEqual(words, ahead.words)) return ahead.text;
  return helm(words, "Make `helm template` succeed first. Pass the values that the chart needs with -f or --set.");
}

function repeated(flag: string, values: string[] = []): string[] {
  return values.map((value) => `--${flag}=${value}`);
}

export function valueFlagsOf(options: RenderOptions): Word[] {
  return [
    ...valueFileFlags(options.valueFiles),
    ...(options.oneOff?.flags ?? []),
    ...repeated("set", options.set),
    ...repeated("set-string", options.setString),
  ];
}

function wordsFor(folder: string, options: RenderOptions): Word[] {
  return [
    "template",
    "--include-crds",
    `--namespace=${options.namespace ?? "default"}`,
    `--kube-version=${options.kubeVersion ?? defaultKubeVersion}`,
    ...repeated("api-versions", options.apiVersions),
    ...valueFlagsOf(options),
    "--",
    options.oneOff?.releaseName ?? options.releaseName ?? "release-name",
    folder,
  ];
}
