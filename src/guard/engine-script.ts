import { readFileSync } from "node:fs";
import { packaged } from "../package-root.ts";

export const hookFolder = "templates/finalizer-guard";

/** The bundle that the hook's pod runs for these operators. */
export function engineScript(operators: { kind: string }[] = []): string {
  const file = operators.some(({ kind }) => kind === "Subscription") ? "engine-olm.mjs" : "engine.mjs";
  return readFileSync(packaged("dist", file), "utf8").trim();
}
