import { Command } from "@commander-js/extra-typings";
import { type FlagsOf, outputOption, parseDuration, repeatable } from "../flags/shared-flags.ts";

export const verifyCommand = new Command("verify")
  .description("install a chart in a throwaway cluster, and prove that a plain helm uninstall leaves nothing")
  .usage("CHART --kube-context NAME [options]")
  .argument("<chart>", "a folder, a .tgz, or anything that `helm pull` takes")
  .option("--samples <path>", "a file or folder of objects to create after the install (repeatable)", repeatable)
  .option("--learn", "do not uninstall: find the operator's kinds and order, and add them to .finalizer-guard.yaml")
  .option("-f, --values <file>", "values to install the chart with (repeatable)", repeatable)
  .option("--set <key=value>", "a value to install with (repeatable)", repeatable)
  .option("--set-string <key=value>", "a string value to install with (repeatable)", repeatable)
  .option("--set-json <key=json>", "a JSON value to install with (repeatable)", repeatable)
  .option("--set-literal <key=value>", "a value to install with, taken as it is (repeatable)", repeatable)
  .option("--set-file <key=file>", "a file's text as a value to install with (repeatable)", repeatable)
  .option("--release-name <name>", "the name of the release (default: verify)")
  .option("--version <version>", "the version of a chart that is pulled")
  .option("--repo <url>", "the repository to pull the chart from")
  .option("--plain-http", "pull from an OCI registry without TLS")
  .option("--ignore <kind/name>", "an object, or a whole kind, that is meant to stay (repeatable)", repeatable)
  .option("--strict", "fail on warnings too, such as that nothing was proved")
  .option("--timeout <duration>", "how long each step may take (default: 5m)", parseDuration)
  .option(
    "--settle <duration>",
    "for how long nothing must change before verify stops waiting (default: 10s)",
    parseDuration,
  )
  .addOption(outputOption("sarif", "github"));

export type VerifyFlags = FlagsOf<typeof verifyCommand>;

verifyCommand.action(async (chart, flags) => {
  process.exitCode = await (await import("./run.ts")).run(chart, flags);
});
