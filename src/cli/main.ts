import { exitCodes, Failure, messageOf } from "../failure.ts";
import { printCommandsWith } from "../printed-commands.ts";
import { connectionFlagsOf } from "./flags/connection-flags.ts";
import { takeHelmFlags } from "./flags/helm-flags.ts";
import { note } from "./output/print.ts";
import { forCommander, program } from "./program.ts";

// A reader such as `head` may leave early, and Ctrl-C ends a `tee` while a command still has to clean up.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });

try {
  const { args, env } = takeHelmFlags(process.argv.slice(2));
  Object.assign(process.env, env);
  printCommandsWith(connectionFlagsOf(process.env));
  await program().parseAsync(forCommander(args), { from: "user" });
} catch (error) {
  const debugging = process.env.HELM_DEBUG === "true" && error instanceof Error;
  note(
    `Error: ${messageOf(error)}`,
    error instanceof Failure
      ? error.remedy
      : debugging
        ? String(error.stack)
        : "Run it again with --debug for details.",
  );
  process.exitCode = error instanceof Failure ? error.exitCode : exitCodes.error;
}
