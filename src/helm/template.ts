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

export function template(folder: string, options: RenderOptions): Promise<string> {
  const repeated = (flag: string, values: string[] = []): string[] => values.map((value) => `--${flag}=${value}`);
  return helm(
    [
      "template",
      "--include-crds",
      `--namespace=${options.namespace ?? "default"}`,
      `--kube-version=${options.kubeVersion ?? defaultKubeVersion}`,
      ...repeated("api-versions", options.apiVersions),
      ...valueFileFlags(options.valueFiles),
      ...(options.oneOff?.flags ?? []),
      ...repeated("set", options.set),
      ...repeated("set-string", options.setString),
      "--",
      options.oneOff?.releaseName ?? options.releaseName ?? "release-name",
      folder,
    ],
    "Make `helm template` succeed first. Pass the values that the chart needs with -f or --set.",
  );
}
