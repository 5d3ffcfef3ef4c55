import { withChart } from "../chart/locate.ts";
import { renderOptions } from "../chart/render.ts";
import { studyChart } from "../chart/study.ts";
import { describeItem, describeReport, firstLines } from "../drain/describe.ts";
import { exitCodes, Failure } from "../failure.ts";
import { Backup, defaultBackupFile } from "../kube/backup.ts";
import { displayName, nameOf } from "../kube/objects.ts";
import { describeGaps } from "../kube/served-kinds.ts";
import type { Session } from "../kube/session.ts";
import { planRemoval, removeFinalizer } from "../recovery/remove-finalizer.ts";
import { planRescue, rescue } from "../recovery/rescue.ts";
import { cannotRescue } from "../recovery/rescue-kit.ts";
import { scratchName } from "../recovery/scratch-namespace.ts";
import { count, indent } from "../text.ts";
import { itemAsJson } from "./item-json.ts";
import { type RenderFlags, renderOptionsOf } from "./options.ts";
import { note, print, printJson } from "./output.ts";
import { withSession } from "./session.ts";
import { ask, isInteractive, StatusLine } from "./terminal.ts";

interface Flags extends RenderFlags {
  chart?: string;
  removeFinalizer?: string;
  allNamespaces?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  backup?: string;
  timeout?: number;
  output: "text" | "json";
}

type Say = (...lines: string[]) => void;
type Result = { status: "planned" | "rescued" | "removed" | "stuck"; objects: object[]; backup?: string };

export function run(flags: Flags): Promise<number> {
  if (!flags.chart === !flags.removeFinalizer)
    throw new Failure(
      "rescue takes either --chart or --remove-finalizer",
      "Prefer --chart, which lets the finalizers run.",
    );
  return withSession(async (session) => {
    const say = flags.output === "json" ? note : print;
    const namespace = flags.allNamespaces ? undefined : session.namespace;
    say(`Context ${session.context}, ${namespace ? `namespace ${namespace}` : "all namespaces"}`);
    const result = await (flags.chart ? runOperator : takeFinalizerOff)(session, namespace, flags, say);
    if (flags.output === "json") printJson({ context: session.context, namespace, ...result });
    return result.status === "stuck" ? exitCodes.stuck : exitCodes.done;
  });
}

async function confirm(question: string, { yes }: Flags, { signal }: Session): Promise<void> {
  if (yes) return;
  if (!isInteractive())
    throw new Failure(
      "a rescue needs a confirmation, so nothing was changed",
      "Check the plan above, and pass --yes.",
      exitCodes.refused,
    );
  await ask(question, signal);
}

async function runOperator(session: Session, namespace: string | undefined, flags: Flags, say: Say): Promise<Result> {
  const { inventory } = await withChart(flags.chart ?? "", flags, (chart) => {
    const scratch = scratchName(chart.name, namespace);
    return studyChart(
      chart,
      renderOptions(chart, {
        ...renderOptionsOf(flags),
        releaseName: flags.releaseName ?? "rescue",
        namespace: scratch,
      }),
    );
  });
  if (inventory.operators.every(({ kind }) => kind === "Subscription"))
    throw cannotRescue(
      `${flags.chart} renders no operator workload`,
      "Pass the values that switch it on with -f or --set.",
    );
  const plan = await planRescue(session.client, inventory, namespace);
  const objects = plan.stuck.map(itemAsJson);
  if (objects.length === 0) say("No object of this chart's kinds is stuck.");
  else {
    say(
      "Stuck:",
      ...firstLines(plan.stuck, describeItem).map(indent),
      `To be run in namespace ${inventory.home}, and removed again:`,
    );
    say(
      ...plan.objects.map((object) => indent(displayName(nameOf(object)))),
      ...plan.notes.map((line) => `warning: ${line}`),
    );
  }
  if (flags.dryRun) return { status: "planned", objects };
  if (objects.length > 0) await confirm("Run the operator, and let these finalizers run?", flags, session);

  const status = new StatusLine();
  const { report, remains } = await rescue(session, plan, flags.timeout ?? 300, (left) =>
    status.show(`waiting for ${count(left, "object")}`),
  ).finally(() => status.clear());
  say(...(report ? describeReport(report) : []), ...remains);
  if (report)
    say(
      `stuck: the operator did not finalize ${count(report.total, "object")}. Its finalizers may need what went with the namespace, or other values`,
    );
  else if (objects.length > 0) say(`rescued: the finalizers of ${count(objects.length, "object")} have run`);
  return { status: report || remains.length > 0 ? "stuck" : "rescued", objects };
}

async function takeFinalizerOff(
  session: Session,
  namespace: string | undefined,
  flags: Flags,
  say: Say,
): Promise<Result> {
  const removal = await planRemoval(session.client, flags.removeFinalizer ?? "", namespace);
  const { finalizer, living, gaps } = removal;
  const objects = removal.objects.map(({ kind, object }) => ({ resource: kind.resource, ...nameOf(object) }));
  say(
    ...describeGaps(gaps),
    ...(living > 0
      ? [
          `${count(living, "object")} with that finalizer ${living === 1 ? "is" : "are"} not being deleted, and will keep it.`,
        ]
      : []),
  );
  if (objects.length === 0) {
    say(`Nothing that is being deleted has the finalizer ${finalizer}.`);
    return { status: flags.dryRun ? "planned" : "removed", objects };
  }
  say(`The finalizer ${finalizer} comes off:`, ...firstLines(objects, (object) => `  ${displayName(object)}`));
  say(
    "Whatever it would have cleaned up will leak: cluster-wide objects, data, cloud resources. `rescue --chart` leaks nothing.",
  );
  if (flags.dryRun) return { status: "planned", objects };
  await confirm("Remove it?", flags, session);
  const backup = new Backup(flags.backup ?? defaultBackupFile(namespace ?? "", "rescue"));
  const removed = await removeFinalizer(session.client, removal, backup);
  say(`removed it from ${count(removed, "object")}; they are saved with their status in ${backup.file}`);
  return { status: "removed", objects, backup: backup.file };
}
