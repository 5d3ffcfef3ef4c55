import { execa } from "execa";
import { exitCodes } from "../failure.ts";
import { type HelmArgument, isOn, without, wordsOf } from "./arguments.ts";
import { withPipes } from "./piped-input.ts";
import { helm, helmBinary, noHelm, withLogin } from "./run.ts";

/** One call of `helm install` or `helm upgrade`. */
export interface HelmCall {
  command: "install" | "upgrade";
  /** Absent if Helm is to make one up. */
  release?: string;
  chart: string;
  flags: HelmArgument[];
}

function wordsFor({ command, release, chart, flags }: HelmCall): ReturnType<typeof wordsOf> {
  const names = [...(release === undefined ? [] : [release]), chart];
  return names.some((name) => name.startsWith("-"))
    ? [command, ...wordsOf(flags), "--", ...names]
    : [command, ...names, ...wordsOf(flags)];
}

/** Runs Helm on the user's terminal, and gives its exit code. When it is stopped, Helm gets the time to roll back. */
export function deploy(call: HelmCall, signal: AbortSignal): Promise<number> {
  const start = ({ env }: { env: Record<string, string> }): Promise<number> =>
    withPipes(wordsFor(call), async (args, input) => {
      const { exitCode, code } = await execa(helmBinary(), args, {
        reject: false,
        env,
        ...(input ? { input } : { stdin: "inherit" }),
        stdout: "inherit",
        stderr: "inherit",
        cancelSignal: signal,
        forceKillAfterDelay: false,
      });
      if (code === "ENOENT") throw noHelm();
      return exitCode ?? exitCodes.error;
    });
  return withLogin(start, { mayStayOffline: isOn(call.flags, "dry-run"), signal });
}

/** The revision that an upgrade would store. */
export interface Revision {
  number: number;
  /** The manifest and the hooks, as one stream of YAML. */
  text: string;
  /** The user's values, with any that are reused. */
  values: unknown;
}

/** Helm's own dry run, so that reused values, `lookup` and a post-renderer all count. */
export async function renderUpgrade(call: HelmCall): Promise<Revision> {
  const flags = without(call.flags, ["dry-run", "output", "hide-secret"]);
  const looking = ["--dry-run=server", "--output=json"].map((word) => ({ words: [word] }));
  const printed = await helm(
    wordsFor({ ...call, flags: [...looking, ...flags] }),
    "Nothing was changed. Make `helm upgrade --dry-run=server` succeed with these arguments; that takes Helm 3.13 or later.",
  );
  // Under --dependency-update, Helm reports its downloads first.
  const { version, manifest = "", hooks, config } = JSON.parse(printed.slice(printed.search(/^\{/m)));
  const hookTexts = (hooks ?? []).map(
    (hook: { path: string; manifest: string }) => `# Source: ${hook.path}\n${hook.manifest}`,
  );
  return { number: version, text: [manifest, ...hookTexts].join("\n---\n"), values: config };
}
