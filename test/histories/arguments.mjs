import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { historyOf } from "./generator.mjs";

const usage = "Usage: npm run histories -- COUNT [FIRST_SEED] | --replay FILE  [--jobs N] [--shrink ATTEMPTS]";

function whole(text, least) {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new Error(`Expected a whole number from ${least}: ${text}`);
  return Number(text);
}

/** What the command line asks for. Ends the process if it is wrong. */
export function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        jobs: { type: "string", default: "6" },
        shrink: { type: "string", default: "10" },
        replay: { type: "string" },
      },
    });
    const [count = "nothing", first = "1"] = positionals;
    const histories = values.replay
      ? [JSON.parse(readFileSync(values.replay, "utf8"))]
      : Array.from({ length: whole(count, 1) }, (_, index) => historyOf(whole(first, 0) + index));
    return { histories, jobs: whole(values.jobs, 1), attempts: whole(values.shrink, 0) };
  } catch (error) {
    console.error(`Error: ${error.message}\n${usage}`);
    process.exit(1);
  }
}
