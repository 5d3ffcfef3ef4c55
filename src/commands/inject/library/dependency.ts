import { isDeepStrictEqual } from "node:util";
import { isMap, isScalar, isSeq, type Node, parseDocument, stringify, type YAMLMap, type YAMLSeq } from "yaml";
import { parseYaml } from "../../../chart/files.ts";
import { Failure } from "../../../failure.ts";
import { libraryChartName } from "../../../guard/names.ts";
import { lineEndOf } from "../../../guard/seal.ts";
import { listOf } from "../../../model/manifest.ts";

export const chartFile = "Chart.yaml";

export interface Dependency {
  version: string;
  repository: string;
}

type Metadata = { apiVersion?: string; dependencies?: ({ name?: string } & Partial<Dependency>)[] };

/** One plan asks three times. */
let lastParsed: { text: string; metadata: Metadata } | undefined;

function metadataOf(text: string): Metadata {
  if (lastParsed?.text !== text) lastParsed = { text, metadata: Object(parseYaml(text, chartFile).find(Boolean)) };
  return lastParsed.metadata;
}

/** The entry for the library chart in a Chart.yaml. */
export function dependencyIn(text: string): Dependency | undefined {
  const entry = listOf(metadataOf(text).dependencies).find(({ name }) => name === libraryChartName);
  return entry && { version: String(entry.version ?? ""), repository: String(entry.repository ?? "") };
}

/** Adds, changes or removes that entry. Every other byte stays. */
export function withDependency(text: string, wanted: Dependency | undefined): string {
  const present = dependencyIn(text);
  if (isDeepStrictEqual(present, wanted)) return text;
  if (wanted && metadataOf(text).apiVersion !== "v2")
    throw new Failure(
      `only a chart with apiVersion v2 in its ${chartFile} can have a library chart`,
      "Leave --library out, and the library is written into the chart.",
    );
  const result = !wanted ? removed(text) : present ? changed(text, wanted) : added(text, wanted);
  if (saysOnly(result, wanted, text)) return result;
  throw new Failure(
    `the dependencies in ${chartFile} cannot be edited without changing other entries`,
    "Write them as a plain list, with no anchors.",
  );
}

function saysOnly(result: string, wanted: Dependency | undefined, original: string): boolean {
  const rest = (text: string): unknown => {
    const metadata = metadataOf(text);
    return { ...metadata, dependencies: listOf(metadata.dependencies).filter(({ name }) => name !== libraryChartName) };
  };
  try {
    return isDeepStrictEqual([dependencyIn(result), rest(result)], [wanted, rest(original)]);
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

/** Where things stand in the text. */
function locate(text: string): { key?: Node; list?: YAMLSeq<Node>; entry?: YAMLMap } {
  const { contents } = parseDocument(text, { version: "1.1", uniqueKeys: false });
  const pair = isMap(contents) ? contents.items.findLast(({ key }) => String(key) === "dependencies") : undefined;
  const list = isSeq(pair?.value) ? (pair.value as YAMLSeq<Node>) : undefined;
  const entry = list?.items.find((item): item is YAMLMap => isMap(item) && item.get("name") === libraryChartName);
  return { key: pair?.key as Node | undefined, list, entry };
}

const startOf = (node: Node | undefined): number => node?.range?.[0] ?? 0;
const endOf = (node: Node | undefined): number => node?.range?.[1] ?? 0;
const lineStart = (text: string, at: number): number => text.lastIndexOf("\n", at - 1) + 1;
const nextLine = (text: string, at: number): number => text.indexOf("\n", at - 1) + 1 || text.length;
const scalar = (value: string): string => stringify(value, { version: "1.1", lineWidth: 0, blockQuote: false }).trim();

function added(text: string, { version, repository }: Dependency): string {
  const { key, list } = locate(text);
  const fields = [`name: ${libraryChartName}`, `version: ${version}`];
  if (list?.flow) {
    const entry = `{${fields.join(", ")}, repository: ${JSON.stringify(repository)}}${list.items.length > 0 ? ", " : ""}`;
    return text.slice(0, startOf(list) + 1) + entry + text.slice(startOf(list) + 1);
  }
  const indent = list ? text.slice(lineStart(text, startOf(list)), startOf(list)) : "  ";
  const at = key ? nextLine(text, endOf(list?.items.at(-1) ?? key)) : text.search(/(?<=\n)\.\.\.\s*$|$(?!\n)/);
  const lines = [
    ...(text[at - 1] === "\n" ? [] : [""]),
    ...(key ? [] : ["dependencies:"]),
    ...[...fields, `repository: ${scalar(repository)}`].map((field, index) => `${indent}${index ? " " : "-"} ${field}`),
    "",
  ];
  return text.slice(0, at) + lines.join(lineEndOf(text)) + text.slice(at);
}

function changed(text: string, wanted: Dependency): string {
  let result = text;
  for (const [field, value] of Object.entries(wanted)) {
    const node = locate(result).entry?.get(field, true);
    if (!isScalar(node) || String(node.value) === value) continue;
    const written = node.type === "PLAIN" && /^[\w.:/-]+$/.test(value) ? scalar(value) : JSON.stringify(value);
    result = result.slice(0, startOf(node)) + written + result.slice(endOf(node));
  }
  return result;
}

function removed(text: string): string {
  const { key, list, entry } = locate(text);
  if (list?.flow) return text.slice(0, startOf(entry)) + text.slice(endOf(entry)).replace(/^\s*, ?/, "");
  const start = lineStart(text, startOf(list?.items.length === 1 ? key : entry));
  return text.slice(0, start) + text.slice(nextLine(text, endOf(entry)));
}
