import { groupBy } from "../../collections.ts";
import type { Reporter } from "../../commands/drain/reporter.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import { inSteps } from "../../drain/decide/schedule.ts";
import { goes, type Judgement } from "../../drain/decide/verdict.ts";
import { describeEvent } from "../../drain/messages.ts";
import type { DrainEvent, Outcome } from "../../drain/outcome.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { Plan } from "../../model/plan.ts";
import { itemAsJson } from "../output/item-json.ts";
import { note, print } from "../output/print.ts";
import { table } from "../output/table.ts";
import { ask, isInteractive, StatusLine } from "../output/terminal.ts";

export interface ViewFlags {
  output: "text" | "json";
  yes?: boolean;
}

/** Shows one target's run. With `-o json` stdout holds the JSON alone, so the plan goes to stderr. */
export class DrainView implements Reporter {
  /** The plan that was shown, for the JSON. */
  shown?: { plan: Plan; assessment: Assessment };
  private readonly status = new StatusLine();

  constructor(
    private readonly cluster: Cluster,
    private readonly flags: ViewFlags,
  ) {}

  say(...lines: string[]): void {
    this.status.clear();
    (this.flags.output === "json" ? note : print)(...lines);
  }

  showPlan(plan: Plan, assessment: Assessment): void {
    this.shown = { plan, assessment };
    const rows = numbered(assessment).flatMap(([step, judgements]) =>
      [
        ...groupBy(
          judgements,
          ({ item, verdict, reason }) => `${item.resource} ${verdict} ${item.controller ? "" : reason}`,
        ).values(),
      ].map((group) => {
        const [{ item, verdict, reason }] = group as [Judgement];
        const names = group
          .slice(0, 3)
          .map(({ item: { name, namespace } }) =>
            namespace && namespace !== plan.release.namespace ? `${namespace}/${name}` : name,
          );
        return [
          String(step ?? "-"),
          verdict.replace("not-ours", "spare"),
          String(group.length),
          item.resource,
          names.join(", ") + (group.length > 3 ? ", ..." : ""),
          reason,
        ];
      }),
    );
    const operators =
      plan.operators.map(({ kind, name, namespace }) => `${kind} ${namespace}/${name}`).join(", ") || "none";
    this.say(
      `Scope: ${plan.policy.scope}. Operator: ${operators}.`,
      ...(rows.length > 0 ? table([["STEP", "ACTION", "COUNT", "KIND", "OBJECTS", "WHY"], ...rows]) : []),
    );
  }

  async confirm(question: string): Promise<void> {
    this.status.clear();
    if (!this.flags.yes && isInteractive()) await ask(question, this.cluster.signal);
  }

  progress(event: DrainEvent): void {
    if (event.type === "waiting") this.status.show(describeEvent(event));
    else this.note(describeEvent(event));
  }

  note(text: string): void {
    this.status.clear();
    note(text);
  }

  asJson(outcome: Outcome | undefined): object {
    const steps = this.shown ? numbered(this.shown.assessment) : [];
    return {
      scope: this.shown?.plan.policy.scope,
      deleted: outcome?.deleted ?? 0,
      objects: steps.flatMap(([step, judgements]) =>
        judgements.map(({ item, verdict, reason }) => ({ ...itemAsJson(item), verdict, reason, step })),
      ),
      harms: outcome?.assessment.harms.map(({ item, ...harm }) => ({ ...itemAsJson(item), ...harm })) ?? [],
      stuck: outcome?.report?.objects.map(({ item, evidence }) => ({ ...itemAsJson(item), evidence })) ?? [],
    };
  }
}

function numbered({ going, schedule, judgements }: Assessment): [number | undefined, Judgement[]][] {
  return [
    ...inSteps(going, schedule).map((step, index): [number, Judgement[]] => [index + 1, step]),
    [undefined, judgements.filter((judgement) => !goes(judgement))],
  ];
}
