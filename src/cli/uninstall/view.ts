import type { TargetName } from "../../commands/drain/target.ts";
import type {
  UninstallEvent,
  UninstallQuestion,
  UninstallReporter,
  UninstallResult,
} from "../../commands/uninstall/reporter.ts";
import { describeTerminating, describeUnread } from "../../diagnose/messages.ts";
import { nameOf } from "../../model/kube-object.ts";
import { count, shellWord } from "../../text.ts";
import { drainAsJson, savedIn } from "../drain/json.ts";
import { describeOutcome } from "../drain/text.ts";
import { DrainView } from "../drain/view.ts";
import { describeDoubt, describeLeftoverReason, describeRemains, describeSteps } from "./text.ts";

export class UninstallView extends DrainView implements UninstallReporter {
  /** The JSON of each target that has finished. */
  readonly results: object[] = [];

  override progress(event: UninstallEvent): void {
    switch (event.type) {
      case "release-absent":
        this.note(`release ${event.release.name} is not there`);
        break;
      case "record-replaced":
        this.note(`warning: release ${event.release.name} has been installed again meanwhile, and stays`);
        break;
      case "hooks-skipped":
        this.note(
          `warning: the chart's delete hooks are skipped, because nothing can be created in a ${event.state} namespace (${event.namespace})`,
        );
        break;
      case "flux-reinstalls":
        this.note(
          `warning: Flux installs it again unless HelmRelease ${event.helmRelease.namespace}/${event.helmRelease.name} is suspended or gone`,
        );
        break;
      case "helm-log":
        this.note(event.text);
        break;
      case "namespace-remains":
        this.note(...describeTerminating(event.namespace));
        break;
      default:
        super.progress(event);
    }
  }

  override confirm(question: UninstallQuestion): Promise<void> {
    if (question.type === "drain") return super.confirm(question);
    if (question.type === "delete-namespace")
      return this.ask(`Delete namespace ${question.name} with all that is in it?`);
    const names = question.leftovers.map(({ object }) => `${object.kind} ${object.metadata.name}`);
    return this.ask(`Delete ${count(names.length, "leftover")} (${names.join(", ")})?`);
  }

  finished(target: TargetName, result: UninstallResult): void {
    const { status, outcome, remains, found, pruned, backup } = result;
    const name = "name" in target ? target.name : "";
    const namespace = (target.type === "release" && target.storedIn) || target.namespace;
    const command = `helm finalizer-guard uninstall ${target.type === "subscription" ? "--subscription " : ""}${shellWord(name)} -n ${shellWord(namespace)}`;
    this.say(...(outcome ? describeOutcome(outcome, command, backup) : []), ...describeSteps(target, result));
    this.results.push({
      name,
      status,
      ...drainAsJson(this.plan, outcome),
      remains: describeRemains(remains),
      leftovers: (found?.leftovers ?? []).map((leftover) => ({
        resource: leftover.kind.resource,
        ...nameOf(leftover.object),
        reason: describeLeftoverReason(leftover),
        doubt: leftover.doubt && describeDoubt(leftover.doubt),
        pruned: pruned.includes(leftover),
      })),
      unseen: (found?.readFailures ?? []).map(({ what }) => describeUnread(what)),
      backup: savedIn(backup),
    });
  }
}
