import type { DrainPlan } from "../../commands/drain/plan.ts";
import type { DrainQuestion, DrainReporter } from "../../commands/drain/reporter.ts";
import type { TargetName } from "../../commands/drain/target.ts";
import { describeEvent, describeUnseen } from "../../drain/messages.ts";
import type { DrainEvent } from "../../drain/outcome.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { DrainingFlags } from "../flags/drain-flags.ts";
import { note, print } from "../output/print.ts";
import { ask, isInteractive, StatusLine } from "../output/terminal.ts";
import { describeDrainQuestion, describePlan, headline } from "./text.ts";

/** Shows a drain. With `-o json` stdout holds the JSON alone, so the plan goes to stderr. */
export class DrainView implements DrainReporter {
  /** Of the target that was started last. */
  plan?: DrainPlan;
  private readonly status = new StatusLine();

  constructor(
    protected readonly cluster: Cluster,
    private readonly flags: Pick<DrainingFlags, "output" | "yes">,
  ) {}

  started(target: TargetName): void {
    this.plan = undefined;
    this.say(headline(this.cluster.context, target));
  }

  planned(plan: DrainPlan): void {
    this.plan = plan;
    const { unseen } = plan.preview.assessment.snapshot;
    this.note(
      ...plan.faults.map((fault) => `warning: ${fault}, so the scope is "release" unless --scope says otherwise`),
      ...(unseen.length > 0 ? [`warning: could not look at ${describeUnseen(unseen)}`] : []),
    );
    this.say(...describePlan(plan));
  }

  progress(event: DrainEvent): void {
    if (event.type === "waiting") this.status.show(describeEvent(event));
    else this.note(describeEvent(event));
  }

  confirm(question: DrainQuestion): Promise<void> {
    return this.ask(describeDrainQuestion(question));
  }

  say(...lines: string[]): void {
    this.status.clear();
    (this.flags.output === "json" ? note : print)(...lines);
  }

  protected note(...lines: string[]): void {
    this.status.clear();
    note(...lines);
  }

  protected async ask(question: string): Promise<void> {
    this.status.clear();
    if (!this.flags.yes && isInteractive()) await ask(question, this.cluster.signal);
  }
}
