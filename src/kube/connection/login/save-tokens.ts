import { truncateSync, writeFileSync } from "node:fs";
import { type Document, isAlias, isMap, isScalar, isSeq, type Pair, type ParsedNode, parseAllDocuments } from "yaml";
import { kubeconfigText, type UserSource } from "../kubeconfig.ts";
import { withLockFile } from "./lock-file.ts";
import type { Tokens } from "./oidc-refresh.ts";

/** client-go holds its lock only while it writes. */
const abandonedMs = 5000;

/** Writes the tokens where client-go would, and under its lock. */
export function saveTokens({ path, name }: UserSource, tokens: Tokens): Promise<void> {
  return withLockFile(`${path}.lock`, abandonedMs, async () => {
    const text = withTokens(kubeconfigText(path), name, tokens);
    // In place, which keeps a link, a mount, the owner and the mode. No reader finds the file empty.
    writeFileSync(path, text, { flag: "r+" });
    truncateSync(path, Buffer.byteLength(text));
  });
}

/** A kubeconfig with these tokens for one user. Every other character stays, and JSON stays JSON. */
export function withTokens(text: string, user: string, tokens: Tokens): string {
  return Object.entries(tokens).reduce(
    (before, [key, token]) => (token ? withValue(before, user, key, token) : before),
    text,
  );
}

function withValue(text: string, user: string, key: string, value: string): string {
  const [document] = parseAllDocuments(text, { uniqueKeys: false });
  const config = document && providerConfigOf(document, user);
  const own = document && find(document, config, key);
  const found = own ?? (document && find(document, config, "refresh-token"));
  if (!found) throw new Error(`the kubeconfig no longer has a refresh-token for user ${user}`);
  const { pair, flow } = found;
  const splice = (from: number, to: number, part: string): string => text.slice(0, from) + part + text.slice(to);
  const [keyStart, keyEnd] = pair.key.range;
  const quoted = JSON.stringify(value);
  if (!own) {
    const indent = /\r?\n[ \t]*$/.exec(text.slice(0, keyStart))?.[0] ?? " ";
    return splice(keyStart, keyStart, flow ? `"${key}": ${quoted},${indent}` : `${key}: ${quoted}${indent}`);
  }
  const [start = 0, end = 0] = pair.value?.range ?? [];
  if (start === end) return splice(keyEnd, text.indexOf(":", keyEnd) + 1, `: ${quoted}`);
  // A block scalar's range takes in its last line break.
  return splice(start, start + text.slice(start, end).trimEnd().length, quoted);
}

function providerConfigOf(document: Document, user: string): unknown {
  const at = (node: unknown, ...keys: string[]): unknown =>
    keys.reduce((map, key) => resolved(document, find(document, map, key)?.pair.value), node);
  const users = at(document.contents, "users");
  const entry = isSeq(users) && users.items.find((item) => String(at(item, "name")) === user);
  return at(entry, "user", "auth-provider", "config");
}

interface Found {
  pair: Pair<ParsedNode, ParsedNode | null>;
  flow: boolean;
}

/** Where a map's key is written, which may be behind an alias or a merge key. */
function find(document: Document, node: unknown, key: string): Found | undefined {
  const map = resolved(document, node);
  if (isSeq(map)) return map.items.map((item) => find(document, item, key)).find(Boolean);
  if (!isMap(map)) return undefined;
  const named = (name: string): Found["pair"] | undefined =>
    (map.items as Found["pair"][]).findLast((pair) => isScalar(pair.key) && pair.key.source === name);
  const pair = named(key);
  return pair ? { pair, flow: Boolean(map.flow) } : find(document, named("<<")?.value, key);
}

function resolved(document: Document, node: unknown): unknown {
  return isAlias(node) ? node.resolve(document) : node;
}
