import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import type { Chart } from "../../../chart/chart.ts";
import { type Config, configFile } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { distinct } from "../../../collections.ts";
import { authorshipOf, lineEndOf, withLineFeeds } from "../../../guard/seal.ts";
import { configText } from "../saved-config.ts";

/** Lists add up, and an exclusion outweighs an addition. Of two other values the later one wins. */
export function joinConfigs(...configs: Config[]): Config {
  return configs.reduce((first, second) => joined(first, second) as Config, {});
}

function joined(first: unknown, second: unknown): unknown {
  // Of two equal --set the later stays last, where it counts.
  if (Array.isArray(first) && Array.isArray(second)) return distinct([...first, ...second].reverse()).reverse();
  if (typeof first !== "object" || typeof second !== "object") return second ?? first;
  const [a, b] = [first, second] as [Record<string, unknown>, Record<string, unknown>];
  const entries = Object.keys({ ...a, ...b }).map((key) => [key, joined(a[key], b[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The file for `config`. If someone wrote that of one of the charts, it stays theirs, with its comments. */
export function textFor(config: Config, charts: Chart[]): string {
  for (const chart of charts) {
    const text = readText(join(chart.folder, configFile));
    if (text === undefined || authorshipOf(text, configFile) === "ours") continue;
    const changes = Object.entries(config).filter(
      ([key, value]) => key !== "version" && !isDeepStrictEqual(value, chart.config[key as keyof Config]),
    );
    if (changes.length === 0) return text;
    const document = parseDocument(withLineFeeds(text), { version: "1.1" });
    for (const [key, value] of changes) document.set(key, value);
    return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replaceAll("\n", lineEndOf(text));
  }
  return configText(config);
}
