import { dump } from "js-yaml";
import { isRenderedInput } from "../../chart/rendered-input.ts";
import { policiesForRelease, policiesForRendered } from "../../commands/protect/protect.ts";
import { exitCodes } from "../../failure.ts";
import { withCluster } from "../connect.ts";
import { note, printExactly } from "../output/print.ts";
import type { ProtectFlags } from "./command.ts";

export async function run(reference: string, flags: ProtectFlags): Promise<number> {
  if (isRenderedInput(reference)) return printPolicies(await policiesForRendered(reference, flags.config));
  return withCluster(async (cluster, namespace) =>
    printPolicies(await policiesForRelease(cluster, { name: reference, namespace }, flags.config)),
  );
}

function printPolicies(policies: object[]): number {
  printExactly(policies.map((policy) => `---\n${dump(policy, { lineWidth: -1, noRefs: true })}`).join(""));
  note("Apply this with kubectl on Kubernetes 1.30 or later. Nothing removes these policies for you.");
  return exitCodes.done;
}
