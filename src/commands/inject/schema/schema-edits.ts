import { join } from "node:path";
import { readText } from "../../../chart/files.ts";
import { libraryChartName } from "../../../guard/names.ts";
import type { Proposal } from "../edits/proposal.ts";
import { guardKeyIn } from "../values/values-block.ts";
import { admitting, isClosed } from "./generated-entry.ts";
import { findEntry, schemaFile, withEntry } from "./schema-entry.ts";

/** The library checks the values itself, so the schema only has to let them in. */
const anyMap = { type: "object" };

/** Helm gives every dependency a key among the chart's values, also a library. */
const keys = ["finalizerGuard", libraryChartName];

export interface SchemaProposal extends Proposal {
  /** Someone else's entry allows only the values that it names. */
  closed?: boolean;
}

/** `valuesText` is the values.yaml that the schema has to accept. */
export function proposeSchema(folder: string, valuesText: string | undefined, hasDependency: boolean): SchemaProposal {
  const before = readText(join(folder, schemaFile));
  const proposal: SchemaProposal = { file: schemaFile, before, after: before };
  if (!before?.trim()) return proposal;
  let text = before;
  for (const key of keys) {
    const entry = findEntry(text, key);
    const wanted = key !== libraryChartName || hasDependency;
    // One that a generator made from values.yaml is the author's business.
    if (entry?.authorship === "foreign" || (wanted && entry?.is(anyMap))) continue;
    if (entry?.authorship === "edited") proposal.conflict = { type: "edited", part: "entry" };
    text = wanted ? withEntry(entry?.removed ?? text, key, anyMap) : (entry?.removed ?? text);
  }
  return { ...proposal, after: admitting(text, guardKeyIn(valuesText)), closed: isClosed(text) };
}

/** The edit that takes out what `proposeSchema` put in. */
export function proposeSchemaRemoval(folder: string): Proposal {
  const before = readText(join(folder, schemaFile));
  const proposal: Proposal = { file: schemaFile, before, after: before };
  for (const key of keys.toReversed()) {
    const entry = proposal.after?.includes(key) ? findEntry(proposal.after, key) : undefined;
    if (!entry || entry.authorship === "foreign") continue;
    proposal.after = entry.removed;
    if (entry.authorship === "edited") proposal.conflict = { type: "edited", part: "entry" };
  }
  return proposal;
}
