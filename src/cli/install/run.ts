import { holdPipedValues } from "../../commands/install/given-values.ts";
import { startFirstRender } from "../../commands/install/head-start.ts";
import type { Installation } from "../../commands/install/install.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { flagsWithValue, flagsWithValueIn, isOn, only, parseArguments } from "../../helm/arguments.ts";
import { deploy, type HelmCall } from "../../helm/deploy.ts";
import { helm } from "../../helm/run.ts";
import { helmCommand } from "../../printed-commands.ts";
import { shellWord } from "../../text.ts";
import { endOnInterrupt, windDownOnInterrupt } from "../interruption.ts";
import { note } from "../output/print.ts";
import type { InstallFlags } from "./command.ts";

/** Gives the call that Helm gets, or throws. */
export type BeforeHelm = (installation: Installation) => Promise<HelmCall>;

export async function run(
  command: HelmCall["command"],
  words: string[],
  flags: InstallFlags,
  beforeHelm?: BeforeHelm,
): Promise<number> {
  endOnInterrupt("The release was not changed.");
  const call = await callOf(command, words);
  const namespace = process.env.HELM_NAMESPACE || "default";
  if (flags.config === undefined) startFirstRender(call, namespace);
  const [{ withInstallation }, { describeGuarding }] = await Promise.all([
    import("../../commands/install/install.ts"),
    import("./text.ts"),
  ]);
  const capabilities = async (): Promise<string[]> => {
    const [{ withCluster }, { capabilityFlags }] = await Promise.all([
      import("../connect.ts"),
      import("../../kube/capabilities.ts"),
    ]);
    return withCluster(({ client }) => capabilityFlags(client));
  };
  return withInstallation({ ...flags, call, namespace, capabilities }, async (installation) => {
    note(...describeGuarding(installation, call.chart));
    const final = beforeHelm ? await beforeHelm(installation) : installation.call;
    return windDownOnInterrupt(async (signal) => {
      const exitCode = await deploy(final, signal);
      if (!signal.aborted) return exitCode;
      const status = call.release
        ? helmCommand("status", call.release, "-n", namespace)
        : helmCommand("list", "-n", namespace);
      throw new Failure(
        `interrupted while Helm ran the ${command}`,
        `See what state it left: ${status}`,
        exitCodes.interrupted,
      );
    });
  });
}

async function callOf(command: HelmCall["command"], words: string[]): Promise<HelmCall> {
  const parsed = parseArguments(words, flagsWithValueIn(command));
  const flags = parsed.filter(({ flag }) => flag !== undefined);
  const names = parsed.flatMap(({ flag, value = "" }) => (flag === undefined ? [value] : []));
  const nameless = command === "install" && (isOn(flags, "generate-name") || only(flags, ["name-template"]).length > 0);
  const [chart, release] = names.toReversed();
  const known = [...flagsWithValue, ...flagsWithValueIn(command)];
  const complete = only(flags, known).every(({ value }) => value !== undefined);
  if (complete && chart !== undefined && names.length === (nameless ? 1 : 2))
    return { command, release, chart, flags: await holdPipedValues(flags) };
  // The word after a wrong flag looks like a name, and Helm says best which flag that is.
  await helm([command, "--help", ...words], `See what it takes: helm ${command} --help`);
  throw new Failure(
    `${command} takes ${nameless ? "a chart alone where Helm makes up the name" : "a release and a chart"}, but was given ${names.map(shellWord).join(" ") || "neither"}`,
    `Write it as: helm finalizer-guard ${command} RELEASE CHART. If one of those is the value of a flag, write that as --flag=value.`,
  );
}
