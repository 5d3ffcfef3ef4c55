import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { Failure, messageOf } from "../failure.ts";
import { limits, tooLarge } from "../limits.ts";
import { isFolder } from "./chart.ts";
import { type Config, parseConfig } from "./config.ts";
import { readText } from "./files.ts";

export function nameOfInput(reference: string): string {
  return reference === "-" ? "stdin" : reference;
}

/** Rendered YAML from a file, or from stdin for `-`. */
export async function readRendered(reference: string): Promise<string> {
  const name = nameOfInput(reference);
  if (reference === "-" && process.stdin.isTTY)
    throw new Failure("nothing is piped to stdin", "Pipe in what `helm template --include-crds` prints.");
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of reference === "-" ? process.stdin : createReadStream(reference)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limits.renderedBytes) throw tooLarge(name, limits.renderedBytes);
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(`cannot read ${name}: ${messageOf(error)}`, "Give a file of rendered YAML, or - for stdin.");
  }
  const bytes = Buffer.concat(chunks);
  // PowerShell's `>` writes UTF-16.
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString("utf16le");
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Failure(`${name} is not UTF-8 text`, "Save it as UTF-8.");
  return bytes.toString();
}

/** Rendered YAML has no folder, so its configuration is named by a flag. */
export function configAt(file: string | undefined): Config {
  const text = file === undefined ? "" : readText(file);
  if (text === undefined)
    throw new Failure(`there is no file ${file}`, "Give --config the path of a .finalizer-guard.yaml.");
  return parseConfig(text, file);
}

export function isRenderedInput(reference: string): boolean {
  return reference === "-" || (/\.(ya?ml|json)$/.test(reference) && !reference.includes("://") && !isFolder(reference));
}
