import { readFileSync } from "node:fs";
import { version } from "../../../package.json";
import { packaged } from "../../package-root.ts";
import { libraryChartName } from "../names.ts";

/** The file that `inject` vendors. */
export function libraryText(): string {
  return readFileSync(packaged("dist", "_library.tpl"), "utf8");
}

/** The bundle in it that the hook's pod runs. */
export function engineScript(): string {
  return readFileSync(packaged("dist", "engine.mjs"), "utf8").trim();
}

/** The files of the library chart, by their path in it. */
export function libraryChartFiles(): Record<string, string> {
  const metadata = [
    "apiVersion: v2",
    `name: ${libraryChartName}`,
    "description: The pre-delete hook that `helm finalizer-guard inject --library` adds to a chart",
    "type: library",
    `version: ${version}`,
    "annotations:",
    "  licenses: Apache-2.0",
  ];
  return { "Chart.yaml": `${metadata.join("\n")}\n`, "templates/_library.tpl": libraryText() };
}

/** Whether a guard of this version came after the plugin. A range of versions says nothing. */
export function comparedToPlugin(other: string | undefined): "older" | "same" | "newer" | undefined {
  const release = /^v?(\d+\.\d+\.\d+)([-+][\w.+-]+)?$/.exec(other ?? "")?.[1];
  if (!release) return undefined;
  const ours = version.split(".").map((part) => Number.parseInt(part, 10));
  const order = release
    .split(".")
    .map((part, index) => Number(part) - (ours[index] ?? 0))
    .find(Boolean);
  return !order ? "same" : order > 0 ? "newer" : "older";
}
