import { setImmediate } from "node:timers/promises";
import { documentsOfCrdFile, type ParsedAhead, parseAhead } from "../helm/parse-manifests.ts";
import type { ChartSource } from "./sources.ts";

/**
 * Helm prints the files in `crds/` as they are, and parsing their schemas takes as long as its render. So they are parsed
 * while it runs. A document that it does not print after all is never looked up.
 */
export async function parseCrdsDuring(
  rendering: Promise<unknown>,
  sources: ChartSource[],
  into: ParsedAhead,
): Promise<void> {
  let rendered = false;
  void Promise.allSettled([rendering]).then(() => {
    rendered = true;
  });
  const files = sources.flatMap(({ files }) => [...files].filter(([file]) => /^crds\/.*\.ya?ml$/.test(file)));
  for (const [, read] of files) {
    for (const text of documentsOfCrdFile(textOf(read))) {
      // Helm's output has to be read in between.
      await setImmediate();
      if (rendered) return;
      parseAhead(text, into);
    }
  }
}

/** What is wrong with a file is for Helm to say. */
function textOf(read: () => Buffer): string {
  try {
    return read().toString();
  } catch {
    return "";
  }
}
