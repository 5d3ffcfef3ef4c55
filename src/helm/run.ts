import { execa } from "execa";
import { Failure } from "../failure.ts";
import { limits, tooLarge } from "../limits.ts";

/** Helm ran and said no. */
export class HelmError extends Failure {}

/** Runs the Helm that started the plugin, and returns what it printed. */
export async function helm(args: string[], remedy: string, onLog?: (text: string) => void): Promise<string> {
  const binary = process.env.HELM_BIN || "helm";
  // With --debug Helm mixes its log into the error that we pass on.
  const result = await execa(binary, args, {
    reject: false,
    stdin: "ignore",
    env: { HELM_DEBUG: "false" },
    maxBuffer: limits.renderedBytes,
  });
  const log = result.stderr?.replace(/^Error: [\s\S]*/m, "").trim();
  if (log) onLog?.(log);
  if (!result.failed) return result.stdout;
  if (result.isMaxBuffer) throw tooLarge("what Helm printed", limits.renderedBytes);
  if (result.code === "ENOENT")
    throw new Failure(`cannot find ${binary}`, "Install Helm 3 or 4, or set HELM_BIN to its path.");
  const said = result.stderr.slice(Math.max(0, result.stderr.search(/^Error: /m))).replace(/^Error: /, "");
  throw new HelmError(
    said.replace(/\s*Use --debug flag.*/, "").trim() || (result.shortMessage ?? "helm failed"),
    remedy,
  );
}
