import { createInterface } from "node:readline/promises";
import { exitCodes, Failure } from "../../failure.ts";
import { printable } from "../../text.ts";
import { note } from "./print.ts";

export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Throws unless the answer is yes. */
export async function ask(question: string, signal: AbortSignal): Promise<void> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const closed = new Promise<string>((resolve) => prompt.once("close", () => resolve("")));
  try {
    const answer = await Promise.race([prompt.question(`${printable(question)} [y/N] `, { signal }), closed]);
    if (!/^y(es)?$/i.test(answer.trim()))
      throw new Failure("not confirmed", "Answer y, or pass --yes.", exitCodes.refused);
  } finally {
    prompt.close();
  }
}

/** One line that a terminal rewrites. Elsewhere it is printed as a plain line, and not often. */
export class StatusLine {
  private shown = false;
  private printedAt = Date.now();
  private readonly live = Boolean(process.stderr.isTTY) && process.env.TERM !== "dumb";

  show(text: string): void {
    if (this.live) {
      const line = printable(text).slice(0, (process.stderr.columns || 80) - 1);
      const plain = process.env.NO_COLOR || process.env.HELM_COLOR === "never";
      process.stderr.write(`\r\x1b[K${plain ? line : `\x1b[2m${line}\x1b[22m`}`);
      this.shown = true;
    } else if (Date.now() > this.printedAt + 5000) {
      this.printedAt = Date.now();
      note(text);
    }
  }

  clear(): void {
    if (this.shown) process.stderr.write("\r\x1b[K");
    this.shown = false;
  }
}
