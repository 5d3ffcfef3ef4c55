import { printable } from "../../text.ts";

/** Results go to stdout. */
export function print(...lines: string[]): void {
  for (const line of lines) process.stdout.write(`${printable(line)}\n`);
}

/** Progress, warnings and errors go to stderr. */
export function note(...lines: string[]): void {
  for (const line of lines) process.stderr.write(`${printable(line)}\n`);
}

/** A diff has to apply, so only a terminal gets it cleaned. */
export function printExactly(text: string): void {
  process.stdout.write(process.stdout.isTTY ? printable(text.replaceAll("\r\n", "\n").replaceAll("\t", "  ")) : text);
}

export function printJson(value: unknown): void {
  // JSON escapes the low control characters itself, but not these.
  const escaped = JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  process.stdout.write(`${escaped}\n`);
}
