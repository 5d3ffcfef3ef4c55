import type { DrainPlan } from "../../commands/drain/plan.ts";
import type { TargetName } from "../../commands/drain/target.ts";
import type {
  Outline,
  UninstallEvent,
  UninstallQuestion,
  UninstallReporter,
  UninstallResult,
} from "../../commands/uninstall/reporter.ts";
import { describeUnread } from "../../diagnose/messages.ts";
import type { RunAgain } from "../../drain/messages.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { nameOf } from "../../model/kube-object.ts";
import { count } from "../../text.ts";
import { drainAsJson, savedIn } from "../drain/json.ts";
import { describeOutcome, headline } from "../drain/text.ts";
import { DrainView } from "../drain/view.ts";
import type { UninstallFlags } from "./command.ts";
import { describeUninstallEvent } from "./events.ts";
import { describeOutline, describeStackQuestion } from "./stack-text.ts";
import { describeDoubt, describeLeftoverReason, describeRemains, describeSteps } from "./text.ts";

export class UninstallView extends DrainView implements UninstallReporter {
  /** The JSON of each target that has finished. */
  readonly results: object[] = [];
  /** The same for the drains that run before the first release goes. */
  readonly drains: object[] = [];

  constructor(
    cluster: Cluster,
    flags: UninstallFlags,
    private readonly typed: RunAgain,
  ) {
    super(cluster, flags);
  }

  outlined(outline: Outline): void {
    this.say(...describeOutline(this.cluster.context, outline));
  }

  override started(target: TargetName, early?: "early"): void {
    this.plan = undefined;
    const shared =
      early && target.type !== "namespace" ? ": the custom resources that it manages, for all releases" : "";
    this.say(headline(this.cluster.context, target) + shared);
  }

  replanned(plan: DrainPlan): void {
    this.plan = plan;
  }

  override progress(event: UninstallEvent): void {
    if (event.type === "deleting" || event.type === "waiting" || event.type === "awaiting-operator")
      super.progress(event);
    else this.note(...describeUninstallEvent(event, this.typed));
  }

  override confirm(question: UninstallQuestion): Promise<void> {
    if (question.type === "drain") return super.confirm(question);
    if (question.type === "stack") return this.ask(describeStackQuestion(question));
    if (question.type === "delete-namespace")
      return this.ask(`Delete namespace ${question.name} with all that is in it?`);
    const names = question.leftovers.map(({ object }) => `${object.kind} ${object.metadata.name}`);
    return this.ask(`Delete ${count(names.length, "leftover")} (${names.join(", ")})?`);
  }

  finished(target: TargetName, result: UninstallResult): void {
    const { status, early, added, outcome, advice = [], remains, found, pruned = [], backup } = result;
    this.say(
      ...(outcome ? describeOutcome({ outcome, advice, backup }, this.typed) : []),
      ...describeSteps(target, result),
    );
    const drained = {
      name: "name" in target ? target.name : "",
      namespace: target.namespace,
      status,
      ...drainAsJson(this.plan, outcome),
      backup: savedIn(backup),
    };
    if (early) this.drains.push(drained);
    else
      this.results.push({
        ...drained,
        dependent: added ?? false,
        remains: describeRemains(remains),
        leftovers: (found?.leftovers ?? []).map((leftover) => ({
          resource: leftover.kind.resource,
          ...nameOf(leftover.object),
          reason: describeLeftoverReason(leftover),
          doubt: leftover.doubt && describeDoubt(leftover.doubt),
          pruned: pruned.includes(leftover),
        })),
        unseen: (found?.readFailures ?? []).map(({ what }) => describeUnread(what)),
      });
  }
}
