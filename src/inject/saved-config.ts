import { relative, resolve } from "node:path";
import { stringify } from "yaml";
import type { Chart } from "../chart/chart.ts";
import type { Config } from "../chart/config.ts";
import type { RenderOptions } from "../helm/template.ts";
import { fill } from "./fill.ts";
import { sealFile } from "./seal.ts";

// The file is committed and packaged with the chart.
const credential = /(password|passwd|secret|token|credentials?|(api|access|private|license)_?key)["\]]*=/i;

export function holdsCredential(assignment: string): boolean {
  return credential.test(assignment);
}

/** What a later run needs to render the chart in the same way. */
export function renderToSave({ folder }: Chart, options: RenderOptions): Config["render"] {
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
  const choices = stringify({ version: 1, ...config }, { version: "1.1", lineWidth: 0 });
  return sealFile(fill("config.yaml", { choices }), (text) => `# ${text}`);
}
