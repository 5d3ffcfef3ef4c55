import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { parseAllDocuments, type Tags } from "yaml";
import { Failure, messageOf } from "../failure.ts";
import { limits, requireBounded, tooLarge } from "../limits.ts";

/** A text file exactly as it is, byte order mark included. Nothing if it does not exist. */
export function readText(path: string): string | undefined {
  let bytes: Buffer;
  try {
    if (statSync(path).size > limits.fileBytes) throw tooLarge(path, limits.fileBytes);
    bytes = readFileSync(path);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new Failure(`cannot read ${path}: ${messageOf(error)}`, "Check that it is a file, and its permissions.");
  }
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Failure(`${path} is not UTF-8 text`, "Save it as UTF-8.");
  return bytes.toString();
}

/** For Helm and kubectl, 2030-01-01 and 12:30 are text. */
function customTags(tags: Tags): Tags {
  return tags.filter((tag) => typeof tag === "string" || !(tag.format === "TIME" || tag.tag.endsWith(":timestamp")));
}

/** The documents of a chart's YAML file, read as Helm reads them: YAML 1.1, where the last of two equal keys wins. */
export function parseYaml(text: string, name: string, uniqueKeys = false): unknown[] {
  if (/\r(?!\n)/.test(text))
    throw new Failure(`${name} ends lines with a lone carriage return`, "Save it with LF or CRLF line ends.");
  try {
    return parseAllDocuments(text, { version: "1.1", customTags, uniqueKeys, logLevel: "silent" }).map((document) => {
      if (document.errors[0]) throw document.errors[0];
      const value = document.toJS({ maxAliasCount: limits.aliasedValues });
      requireBounded(value, text.length, name);
      return value;
    });
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      `${name} is not valid YAML: ${messageOf(error).split("\n")[0]?.replace(/:$/, "")}`,
      `Correct ${name}.`,
    );
  }
}
