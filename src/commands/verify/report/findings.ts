import { describeEvidence, describeItem, describeReadFailures } from "../../../diagnose/messages.ts";
import { describeStuckHook, verdictLines } from "../../../diagnose/stored-hooks.ts";
import type { Item } from "../../../model/item.ts";
import { pluginCommand } from "../../../printed-commands.ts";
import { indent, inWords, oneLine, shellWord } from "../../../text.ts";
import { type LintFinding, placeOf } from "../../lint/lint.ts";
import { inFile } from "../../lint/rule.ts";
import { failuresAmong } from "../footprint/footprint.ts";
import { manifestOf } from "../footprint/named-objects.ts";
import type { VerifyPlan } from "../plan.ts";
import type { Verdict } from "../try-uninstall.ts";
import type { Verification } from "../verify.ts";
import { type RuleId, verifyRules } from "./rules.ts";

export interface VerifyFinding extends LintFinding {
  namespace?: string;
  finalizers?: string[];
}

/** The user's own words, for the commands that follow from a finding. */
export interface TypedWords {
  /** How to get the chart and its values. */
  chart: string[];
  /** What only `verify` takes. */
  verify: string[];
  ignore: string[];
}

/** It asks no cluster, so it gets no connection flags. */
export function injectCommand({ chart }: Pick<VerifyPlan, "chart">, typed: TypedWords): string {
  const words = [chart.shownAs, ...typed.chart, ...(chart.archive ? ["--destination", chart.name] : [])];
  return `helm finalizer-guard inject ${words.map(shellWord).join(" ")}`;
}

export function findingsOf(
  { plan, finalized, tried, verdict, learnt }: Verification,
  typed: TypedWords,
): VerifyFinding[] {
  if (!verdict && !learnt) return [];
  const untried = plan.crds.filter((resource) => !resource.startsWith("*.") && !tried.includes(resource));
  const unproved = finalized.length === 0;
  return [
    ...(verdict ? ofVerdict(verdict, plan, tried, typed) : []),
    ...(unproved
      ? [ofChart(plan, "nothing-proved", `Nothing was ${learnt ? "learnt" : "proved"}: no finalizer was ever set`)]
      : []),
    ...(!unproved && untried.length > 0
      ? [ofChart(plan, "kind-not-tried", `There was no object of ${inWords(untried)}`)]
      : []),
  ];
}

function ofVerdict(verdict: Verdict, plan: VerifyPlan, tried: string[], typed: TypedWords): VerifyFinding[] {
  const { failure, evidence } = verdict;
  const each = (items: Item[], rule: RuleId, what: string, remedy?: string): VerifyFinding[] =>
    items.map((item) => {
      const said = (evidence.get(item.uid) ?? []).map(describeEvidence);
      const message = [`${describeItem(item)} ${what}`, ...said].join("; ");
      return { ...ofChart(plan, rule, message, remedy), ...about(item, plan) };
    });
  const ignorable = (finding: VerifyFinding): VerifyFinding => {
    const named = typed.ignore.some((word) => [finding.object, finding.object.split("/")[0]].includes(word));
    return named ? { ...finding, suppressed: "--ignore" } : finding;
  };
  const advice = adviceFor(plan, typed);
  const ours = failuresAmong(verdict, new Set(tried));
  const others = verdict.readFailures.filter((one) => !ours.includes(one));
  return [
    ...(failure
      ? [ofChart(plan, "uninstall-fails", describeFailure(failure), adviceOnFailure(verdict, plan, typed))]
      : []),
    ...each(verdict.hanging, "object-hangs", "is stuck in Terminating", advice),
    ...each(verdict.stranded, "object-stranded", "outlived the operator, and cannot be deleted without it", advice),
    ...[
      // What a finalizer would have removed goes once that runs.
      ...each(
        verdict.leaked,
        "object-leaks",
        "is still there",
        verdict.hanging.length + verdict.stranded.length > 0 ? advice : undefined,
      ),
      ...each(verdict.kept, "kept-with-finalizer", "is marked to keep, and cannot be deleted without the operator"),
      ...each(verdict.hooks, "hook-stays", "was made by a hook, and is still there"),
      ...each(verdict.doubtful, "maybe-leaked", "came during the run, and may be the operator's or someone else's"),
    ].map(ignorable),
    ...describeReadFailures(ours).map((line) => ofChart(plan, "kind-unreadable", `After the uninstall verify ${line}`)),
    ...describeReadFailures(others).map(
      (line): VerifyFinding => ({
        ...ofChart(
          plan,
          "kind-unreadable",
          `After the uninstall verify ${line}`,
          "Repair that API, or use a new cluster.",
        ),
        severity: "warning",
      }),
    ),
  ];
}

/** Without the hook's ways on, which are for a release that is gone by now. */
function describeFailure({ message, hooks }: NonNullable<Verdict["failure"]>): string {
  const lines = hooks.flatMap(({ verdict, ...hook }) => [
    ...describeStuckHook(hook),
    ...(verdict ? verdictLines(verdict, false).map(indent) : []),
  ]);
  return [`helm uninstall failed: ${oneLine(message)}`, ...lines.map(indent)].join("\n").replace(/[.:]$/, "");
}

function adviceFor(plan: VerifyPlan, typed: TypedWords): string {
  const { chart, guards } = plan;
  if (guards.length === 0)
    return `Add the guard, which deletes custom resources before the operator: ${injectCommand(plan, typed)}`;
  if (chart.archive)
    return "Unpack the chart, and let verify --learn find the kinds and the order that its guard lacks.";
  const learn = pluginCommand("verify", chart.shownAs, "--learn", ...typed.chart, ...typed.verify);
  return `Find the kinds and the order that the guard lacks: ${learn}`;
}

function adviceOnFailure({ failure, hanging }: Verdict, plan: VerifyPlan, typed: TypedWords): string | undefined {
  if (!failure?.hooks.some(({ ofGuard }) => ofGuard)) return undefined;
  if (hanging.length > 0) return adviceFor(plan, typed);
  const narrow = plan.samples.length > 0 && plan.guards.some((guard) => guard.plan.policy.scope === "release");
  return narrow
    ? "With the scope release, the guard refuses to delete or strand objects that were made by hand, as the samples are. To try it with them, add --set finalizerGuard.scope=namespace."
    : undefined;
}

function ofChart({ chart }: VerifyPlan, id: RuleId, message: string, remedy?: string): VerifyFinding {
  const rule = verifyRules.find((one) => one.id === id) as (typeof verifyRules)[number];
  const place = placeOf(inFile(chart, "Chart.yaml"), { chart });
  return {
    rule: id,
    severity: rule.severity,
    message,
    remedy: remedy ?? rule.remedy,
    object: `Chart/${chart.name}`,
    ...place,
  };
}

function about(item: Item, { chart, release, manifests, samples }: VerifyPlan): Partial<VerifyFinding> {
  const rendered = manifestOf(item, manifests, release.namespace);
  const sample = manifestOf(item, samples, release.namespace);
  return {
    object: `${item.kind}/${item.name}`,
    namespace: item.namespace,
    finalizers: item.finalizers,
    ...(rendered ? placeOf(rendered, { chart }) : sample && { file: sample.source, line: 1 }),
  };
}
