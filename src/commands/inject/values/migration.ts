import { isDeepStrictEqual } from "node:util";
import { isMap, type Node, type Pair, parseDocument, visit, type YAMLMap } from "yaml";
import { defaultImage, earlierDefaultImages, formatImage, parseImage } from "../../../guard/image.ts";
import { format, lineEndOf, withLineFeeds } from "../../../guard/seal.ts";
import { defaultValues, joinedMaps } from "../../../guard/values.ts";
import { withGuardValues } from "./set-values.ts";
import { findBlock, parseValues } from "./values-block.ts";

type Values = Record<string, unknown>;

const releasedDefaults: Values = { ...defaultValues, rbac: { create: true, ...defaultValues.rbac } };
const alwaysWritten = ["enabled", "scope", "image", "registry", "repository", "tag"];

/**
 * A values.yaml whose `finalizerGuard` someone edited under format 1, with the same meaning in this one. Back then the
 * block held every value, and a default that was taken out of one of its maps was gone.
 */
export function migratedValues(text: string): string {
  const given: Values = Object(parseValues(text).finalizerGuard);
  const changes: Values = {};
  for (const key of joinedMaps) {
    const complete = withNulls(given[key], defaultValues[key]);
    if (!isDeepStrictEqual(complete, given[key])) changes[key] = complete;
  }
  if (isPlainMap(given.image) && earlierDefaultImages.includes(formatImage(given.image)))
    changes.image = { ...given.image, tag: parseImage(defaultImage).tag };
  return shortened(withGuardValues(text, changes));
}

function isPlainMap(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function withNulls(given: unknown, defaults: unknown): unknown {
  if (!isPlainMap(given) || !isPlainMap(defaults)) return given;
  const inner = Object.entries(defaults).map(([key, value]) => [
    key,
    key in given ? withNulls(given[key], value) : null,
  ]);
  return { ...given, ...Object.fromEntries(inner) };
}

/** Without the defaults, unless someone wrote a comment on one. */
function shortened(text: string): string {
  const block = findBlock(text);
  if (!block) return text;
  const [begin, ...lines] = withLineFeeds(text.slice(block.start, block.end)).split(/(?<=\n)/);
  const end = lines.pop()?.replace(/format=\d+/, `format=${format}`);
  const document = parseDocument(lines.join(""), { version: "1.1", uniqueKeys: false });
  const guard = document.get("finalizerGuard");
  const hasAnchors = /(^|[\s[{,])[&*][\w-]/.test(lines.join(""));
  if (isMap(guard) && document.errors.length === 0 && !hasAnchors) {
    dropDefaults(guard, releasedDefaults);
    lines.splice(0, lines.length, document.toString({ lineWidth: 0, flowCollectionPadding: false }));
  }
  const written = [begin, ...lines, end].join("").replaceAll("\n", lineEndOf(text));
  return text.slice(0, block.start) + written + text.slice(block.end);
}

function dropDefaults(map: YAMLMap, defaults: Values): void {
  map.items = map.items.filter((pair) => {
    const key = String(pair.key);
    const isDefault = isDeepStrictEqual((pair.value as Node | null)?.toJSON(), defaults[key]);
    // `rbac.create: true` would now outweigh the chart's own switch.
    if (isMap(pair.value) && ["image", "rbac"].includes(key) && (!isDefault || key === "image"))
      dropDefaults(pair.value, defaults[key] as Values);
    return alwaysWritten.includes(key) || !isDefault || hasOwnComment(pair);
  });
}

/** Those that inject wrote are helm-docs' descriptions, of one line for all but two values. */
function hasOwnComment(pair: Pair): boolean {
  const stock = String(pair.key) === "namespaceGuard" ? /^ -- .*\n.*$/ : /^ -- .*$/;
  const comments: (string | null | undefined)[] = [];
  for (const part of [pair.key, pair.value])
    visit(part as Node, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) });
  return comments.some((comment) => comment && !stock.test(comment));
}
