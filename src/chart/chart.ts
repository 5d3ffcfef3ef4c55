import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "../failure.ts";
import { type Config, readConfig } from "./config.ts";
import { parseYaml, readText } from "./files.ts";

export interface Chart {
  folder: string;
  /** As the user wrote it, for messages. */
  shownAs: string;
  name: string;
  library: boolean;
  config: Config;
  /** The file that it was unpacked from. */
  archive?: string;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function openFolder(path: string, shownAs = path): Chart {
  const folder = resolve(path);
  if (!isFolder(folder))
    throw new Failure(`there is no chart folder at ${shownAs}`, "Give the folder that holds Chart.yaml.");
  const text = readText(join(folder, "Chart.yaml"));
  if (text === undefined) throw new Failure(`${shownAs} has no Chart.yaml`, "Give the folder that holds Chart.yaml.");
  const metadata = parseYaml(text, join(shownAs, "Chart.yaml")).find(Boolean) as
    | { name?: unknown; type?: unknown }
    | undefined;
  if (!metadata?.name) throw new Failure(`${join(shownAs, "Chart.yaml")} has no name`, "Give the chart a name.");
  return {
    folder,
    shownAs,
    name: String(metadata.name),
    library: metadata.type === "library",
    config: readConfig(folder),
  };
}
