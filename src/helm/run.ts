import { setMaxListeners } from "node:events";
import { execa } from "execa";
import { Failure } from "../failure.ts";
import { limits, tooLarge } from "../limits.ts";
import type { lendLogin } from "./lend-login.ts";
import { type Word, withPipes } from "./piped-input.ts";

const longestTimerMs = 2 ** 31 - 1;

/** These never ask a cluster, so they need no login. */
const offline = ["template", "pull", "package", "dependency"];

/** Helm ran and said no. */
export class HelmError extends Failure {}

export interface RunOptions {
  onLog?: (text: string) => void;
  /** Helm itself waits without end for a cluster or a registry that has fallen silent. */
  timeoutSeconds?: number;
}

function newRound(): AbortController {
  const round = new AbortController();
  // Every Helm that runs listens.
  setMaxListeners(0, round.signal);
  return round;
}

let running = newRound();

/** Helm can still be started afterwards, for cleaning up. */
export function stopRunningHelms(): void {
  running.abort();
  running = newRound();
}

/** The Helm that started the plugin. */
export function helmBinary(): string {
  return process.env.HELM_BIN || "helm";
}

export function noHelm(): Failure {
  return new Failure(`cannot find ${helmBinary()}`, "Install Helm 3 or 4, or set HELM_BIN to its path.");
}

/** Lends Helm the login of this run. What that takes is loaded only for a call that asks a cluster. */
export const withLogin: typeof lendLogin = async (...args) => (await import("./lend-login.ts")).lendLogin(...args);

/** Runs Helm, and returns what it printed. */
export async function helm(
  words: Word[],
  remedy: string,
  { onLog, timeoutSeconds = limits.helmSeconds }: RunOptions = {},
): Promise<string> {
  const { signal } = running;
  const start = (env?: Record<string, string>) =>
    withPipes(words, (args, input) =>
      execa(helmBinary(), args, {
        reject: false,
        ...(input ? { input } : { stdin: "ignore" }),
        // With --debug Helm mixes its log into the error that we pass on.
        env: { ...env, HELM_DEBUG: "false" },
        timeout: Math.min(timeoutSeconds * 1000, longestTimerMs),
        maxBuffer: limits.renderedBytes,
        cancelSignal: signal,
      }),
    );
  const loggedIn = () => withLogin(async ({ env, renewed }) => ({ ...(await start(env)), renewed: renewed() }));
  const first = offline.includes(String(words[0])) || words.includes("--help") ? await start() : await loggedIn();
  // After a 401 Helm gets new credentials, but does not ask again. At this error it has done nothing yet.
  const turnedAway = "renewed" in first && first.renewed && /^Error: .*cluster unreachable/im.test(first.stderr);
  const result = turnedAway ? await loggedIn() : first;
  const log = result.stderr?.replace(/^Error: [\s\S]*/m, "").trim();
  if (log) onLog?.(log);
  if (!result.failed) return result.stdout;
  signal.throwIfAborted();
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
