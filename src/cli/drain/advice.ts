import type { Advice } from "../../commands/drain/advice.ts";
import { deleteCommands } from "../../diagnose/kubectl.ts";
import { describeBypass } from "../../diagnose/webhook-bypass.ts";
import { describeRemedy, type RunAgain, wideningFlags } from "../../drain/messages.ts";
import type { Policy } from "../../model/plan.ts";
import { fullNameOf } from "../../model/plan.ts";
import { helmCommand, pluginCommand } from "../../printed-commands.ts";
import { inWords } from "../../text.ts";

/** `policy` is that of the drain that the advice is for. */
export function describeAdvice(advice: Advice, run: RunAgain, policy: Policy): string {
  const { again, dryRun } = run;
  switch (advice.type) {
    case "add-dependents": {
      const names = inWords(advice.releases.map(fullNameOf));
      return `or remove ${names} in the same run: ${again("--with-dependents", ...wideningFlags(advice.widening, policy))}`;
    }
    case "roll-back": {
      const { release, revision } = advice;
      const words = [release.name, String(revision), "-n", release.namespace, dryRun && "--dry-run"];
      return `bring the operator back: ${helmCommand("rollback", ...words)}`;
    }
    case "no-way-back": {
      const { namespace, state, items } = advice;
      const alive = items.filter(({ terminating }) => !terminating);
      const [home] = new Set(items.map((item) => item.namespace));
      const doctor = pluginCommand(
        "doctor",
        ...(home && items.every((one) => one.namespace === home) ? ["-n", home] : ["-A"]),
      );
      const why = `namespace ${namespace} is ${state}, so no operator can start there`;
      return alive.length > 0
        ? `${why}. If the objects are not needed, delete them and see how to get their finalizers run: ${deleteCommands(alive, "--wait=false", dryRun && "--dry-run=server")} && ${doctor}`
        : `${why}. See how to get the objects' finalizers run: ${doctor}`;
    }
    case "bypass-webhook":
      return describeBypass(advice.dead);
    default:
      return describeRemedy(advice, run, policy);
  }
}
