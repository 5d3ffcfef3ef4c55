import { execa } from "execa";
import { Failure } from "../failure.ts";
import { limits, tooLarge } from "../limits.ts";
import { type Word, withPipes } from "./piped-input.ts";

const longestTimerMs = 2 ** 31 - 1;

/** Helm ran and said no. */
export class HelmError extends Failure {}

export interface RunOptions {
  onLog?: (text: string) => void;
  /** Helm itself waits without end for a cluster or a registry that has fallen silent. */
  timeoutSeconds?: number;
}

/** The Helm that started the plugin. */
export function helmBinary(): string {
  return process.env.HELM_BIN || "helm";
}

export function noHelm(): Failure {
  return new Failure(`cannot find ${helmBinary()}`, "Install Helm 3 or 4, or set HELM_BIN to its path.");
}

/** Runs Helm, and returns what it printed. */
export async function helm(
  words: Word[],
  remedy: string,
  { onLog, timeoutSeconds = limits.helmSeconds }: RunOptions = {},
): Promise<string> {
  // With --debug Helm mixes its log into the error that we pass on.
  const result = await withPipes(words, (args, input) =>
    execa(helmBinary(), args, {
      reject: false,
      ...(input ? { input } : { stdin: "ignore" }),
      env: { HELM_DEBUG: "false" },
      timeout: Math.min(timeoutSeconds * 1000, longestTimerMs),
      maxBuffer: limits.renderedBytes,
    }),
  );
  const log = result.stderr?.replace(/^Error: [\s\S]*/m, "").trim();
  if (log) onLog?.(log);
  if (!result.failed) return result.stdout;
  if (result.timedOut)
    throw new Failure(
      `\`helm ${words[0]}\` did not end within ${Math.ceil(timeoutSeconds)}s`,
      "Check that the cluster or the registry answers, and run this again.",
    );
  if (result.isMaxBuffer) throw tooLarge("what Helm printed", limits.renderedBytes);
  if (result.code === "ENOENT") throw noHelm();
  const said = result.stderr.slice(Math.max(0, result.stderr.search(/^Error: /m))).replace(/^Error: /, "");
  throw new HelmError(
    said.replace(/\s*Use --debug flag.*/, "").trim() || (result.shortMessage ?? "helm failed"),
    remedy,
  );
}
