import { readFileSync } from "node:fs";
import { packaged } from "../package-root.ts";

/** The bundle that the hook's pod runs. */
export function engineScript(): string {
  return readFileSync(packaged("dist", "engine.mjs"), "utf8").trim();
}
