import { readFileSync } from "node:fs";
import { packaged } from "../package-root.ts";

/** What the hook's pod runs: `dist/engine.mjs`, compressed, and the lines that unpack it. */
export function engineScript(): string {
  return readFileSync(packaged("dist", "engine.packed.mjs"), "utf8").trim();
}
