import { Command } from "@commander-js/extra-typings";
import { type FlagsOf, outputOption } from "../flags/shared-flags.ts";

export const auditCommand = new Command("audit")
  .description("say what a plain helm uninstall of each release would do now; changes nothing")
  .argument("[release...]", "Helm releases, as RELEASE or NAMESPACE/RELEASE (default: all of the namespace)")
  .option("-A, --all-namespaces", "judge every release of the cluster")
  .option("--rehearse", "also ask the API server, by a dry run, whether it would admit each delete hook")
  .addOption(outputOption());

export type AuditFlags = FlagsOf<typeof auditCommand>;

auditCommand.action(async (releases, flags) => {
  process.exitCode = await (await import("./run.ts")).run(releases, flags);
});
