import { dirname, join, resolve } from "node:path";
import { type Chart, openFolder } from "../../../chart/chart.ts";
import { type Config, configFile } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { configAt } from "../../../chart/rendered-input.ts";
import { applyEdits } from "../edits/apply-edits.ts";
import { configText } from "../saved-config.ts";
import { joinConfigs } from "./joined-config.ts";

/** The file that --config names. Its values files lie beside it, and so are kept apart from what a chart can hold. */
export function readGivenConfig(file: string | undefined): { config?: Config; valueFiles: string[] } {
  if (file === undefined) return { valueFiles: [] };
  const { render: { valueFiles = [], ...render } = {}, ...rest } = configAt(file);
  return {
    config: { ...rest, ...(Object.keys(render).length > 0 && { render }) },
    valueFiles: valueFiles.map((path) => resolve(dirname(file), path)),
  };
}

/** Lays a user's configuration over that of a working copy. */
export function withConfig(draft: Chart, config: Config = {}): Chart {
  if (Object.keys(config).length === 0) return draft;
  const before = readText(join(draft.folder, configFile));
  applyEdits(draft.folder, [{ file: configFile, before, after: configText(joinConfigs(draft.config, config)) }]);
  return openFolder(draft.folder, draft.shownAs);
}
