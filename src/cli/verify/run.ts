import { diffOf } from "../../commands/inject/edits/edits.ts";
import { type ChartResult, errorOf, fails } from "../../commands/lint/lint.ts";
import { findingsOf, injectCommand } from "../../commands/verify/report/findings.ts";
import { verifyRules } from "../../commands/verify/report/rules.ts";
import type { VerifyEvent } from "../../commands/verify/trial.ts";
import { type Verification, verify } from "../../commands/verify/verify.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { count } from "../../text.ts";
import { withCluster } from "../connect.ts";
import { asGithub } from "../lint/github.ts";
import { asSarif } from "../lint/sarif.ts";
import { findingLines, summaryOf } from "../lint/text.ts";
import { itemAsJson } from "../output/item-json.ts";
import { note, print, printExactly, printJson } from "../output/print.ts";
import { StatusLine } from "../output/terminal.ts";
import type { VerifyFlags } from "./command.ts";
import { requestOf, typedWordsOf } from "./request.ts";
import { describeEvent, describeLearnt, describeRemains, isClean } from "./text.ts";

export async function run(reference: string, flags: VerifyFlags): Promise<number> {
  const status = new StatusLine();
  const report = (event: VerifyEvent): void => {
    status.clear();
    if (event.type === "waiting") status.show(`waiting for ${count(event.amount, "object")}`);
    else note(describeEvent(event));
  };
  try {
    requireNamedContext();
    const request = { ...(await requestOf(flags)), report };
    return await withCluster(
      (cluster) =>
        verify(cluster, reference, request, (verification) => {
          status.clear();
          if (!isClean(verification.remains)) note(...describeRemains(verification.remains));
          if ("error" in verification) throw verification.error;
          return present(reference, verification, flags);
        }),
      "Run the same command again to get a result.",
    );
  } catch (error) {
    status.clear();
    // A CI job that uploads the report still gets one.
    if (flags.output !== "text") printReport({ chart: reference, findings: [], error: errorOf(error) }, flags);
    throw error;
  }
}

/** Helm hands a plugin the flag as this variable, and leaves it empty without the flag. */
function requireNamedContext(): void {
  if (process.env.HELM_KUBECONTEXT) return;
  throw new Failure(
    "verify installs and deletes things, so it never uses the current context by default",
    "Name a throwaway cluster with --kube-context, such as --kube-context kind-kind.",
  );
}

function present(reference: string, verification: Verification, flags: VerifyFlags): number {
  const { plan, finalized, learnt, remains } = verification;
  const typed = typedWordsOf(flags);
  const findings = findingsOf(verification, typed);
  const failed = findings.some((finding) => fails(finding, flags.strict ?? false));
  const result = { chart: reference, findings };
  if (flags.output === "text") {
    print(...findingLines(result));
    if (learnt?.edit) printExactly(diffOf(learnt.edit));
    if (!learnt) print(`${reference}: ${conclusionOf(result, finalized.length)}`);
  } else {
    const { edit, ...lessons } = learnt ?? {};
    const more = {
      namespace: plan.release.namespace,
      proved: !learnt && finalized.length > 0 && summaryOf([result]).errors === 0,
      finalized: finalized.map(itemAsJson),
      remains: remains.objects.map(itemAsJson),
      learnt: learnt && { ...lessons, diff: edit ? diffOf(edit) : "" },
    };
    printReport({ ...result, ...more }, flags);
  }
  if (learnt) note(...describeLearnt(learnt, injectCommand(plan, typed)));
  return failed ? exitCodes.refused : isClean(remains) ? exitCodes.done : exitCodes.stuck;
}

function conclusionOf(result: ChartResult, finalized: number): string {
  const { errors, warnings } = summaryOf([result]);
  if (errors > 0) return `does not uninstall cleanly: ${count(errors, "error")}, ${count(warnings, "warning")}`;
  if (finalized === 0) return "nothing hung, but nothing was proved";
  const rest = warnings > 0 ? `, with ${count(warnings, "warning")}` : "";
  return `uninstalls cleanly${rest}; ${count(finalized, "object")} had a finalizer`;
}

function printReport(result: ChartResult, { output }: VerifyFlags): void {
  if (output === "json") printJson({ charts: [result], summary: summaryOf([result]) });
  else if (output === "sarif") printJson(asSarif([result], verifyRules));
  else print(...asGithub([result], "verified"));
}
