import { createReadStream, readFileSync, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Failure, messageOf } from "../../failure.ts";
import { type HelmArgument, only, valueFlags } from "../../helm/arguments.ts";
import type { Word } from "../../helm/piped-input.ts";

/** The flags that change what a chart renders. */
export const renderFlags = [...valueFlags, "skip-schema-validation", "enable-dns"];

/** Helm runs more than once, and stdin or `<(command)` can be read only once. So those are kept in memory. */
export async function holdPipedValues(flags: HelmArgument[]): Promise<HelmArgument[]> {
  const held: HelmArgument[] = [];
  for (const argument of flags) {
    const entries = filesOf(argument);
    if (!entries.some(({ path }) => isPipe(path))) {
      held.push(argument);
      continue;
    }
    const words: Word[] = [];
    for (const { prefix, path } of entries)
      words.push(isPipe(path) ? { prefix, bytes: await readPipe(path) } : prefix + path);
    held.push({ ...argument, words });
  }
  return held;
}

/** False only if it is certain that these values say nothing to the guard. */
export function mayNameGuard(flags: HelmArgument[]): boolean {
  return only(flags, valueFlags).some((argument) => {
    const texts = argument.words.map((word) => (typeof word === "string" ? word : word.prefix + word.bytes.toString()));
    const files = argument.flag === "values" ? filesOf(argument).filter(({ path }) => !isPipe(path)) : [];
    return [...texts, ...files.map(({ path }) => textOf(path))].some(
      (text) => text?.includes("finalizerGuard") ?? true,
    );
  });
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return undefined;
  }
}

function filesOf({ flag, value = "" }: HelmArgument): { prefix: string; path: string }[] {
  if (flag !== "values" && flag !== "set-file") return [];
  return value.split(",").map((entry) => {
    const start = flag === "values" ? 0 : entry.indexOf("=") + 1;
    return { prefix: `--${flag}=${entry.slice(0, start)}`, path: entry.slice(start) };
  });
}

function isPipe(path: string): boolean {
  try {
    return /^(-$|\/dev\/|\/proc\/)/.test(path.trim()) || statSync(path).isFIFO();
  } catch {
    // What is wrong with it is for Helm to say.
    return false;
  }
}

async function readPipe(path: string): Promise<Buffer> {
  try {
    return await buffer(["-", "/dev/stdin"].includes(path.trim()) ? process.stdin : createReadStream(path));
  } catch (error) {
    throw new Failure(
      `cannot read the values in ${path}: ${messageOf(error)}`,
      "Give a file that can be read, or - for stdin.",
    );
  }
}
