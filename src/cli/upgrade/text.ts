import { unique } from "../../collections.ts";
import type { Way } from "../../commands/upgrade/clear-way.ts";
import type { Obstacle } from "../../commands/upgrade/obstacles.ts";
import { describeLostCrd, describeLostService } from "../../detect/upgrade/messages.ts";
import { kubectlOn } from "../../diagnose/kubectl.ts";
import { describeItem, firstLines } from "../../diagnose/messages.ts";
import { describeReason, describeRemedy, describeTrouble } from "../../drain/messages.ts";
import { exitCodeOf } from "../../drain/outcome.ts";
import { remediesFor } from "../../drain/remedies.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { displayName } from "../../model/kube-object.ts";
import { resourcePolicy } from "../../model/owner.ts";
import { kubectlCommand } from "../../printed-commands.ts";
import { count } from "../../text.ts";

function describeObstacle({ item, cause, own }: Obstacle): string {
  const name = describeItem(item);
  if (cause.type === "crd-goes" && cause.loss.extension)
    return `${name} would be destroyed: the upgrade removes ClusterExtension ${cause.loss.extension}, which takes its CRD along`;
  if (cause.type === "crd-goes")
    return `${name} would be destroyed: its CRD ${describeLostCrd(cause.loss)}, so Helm would delete the CRD`;
  const why = cause.type === "unserved" ? describeLostService(cause.loss) : `it may need ${displayName(cause.needed)}`;
  if (cause.type === "needed-goes") return `${name} would hang: ${why}, and the upgrade removes both at once`;
  return own === "removed"
    ? `${name} would hang: it is deleted in the same step as its operator, since ${why}`
    : `${name} would be stranded: ${why}, so nothing would be left to run its finalizer`;
}

/** What a drain has done, or why it has not. */
export function describeDrain({ outcome, spared, backup }: Way): string[] {
  if (!outcome) return [];
  const named = new Set(spared.map(({ item }) => item.uid));
  const harms = outcome.assessment.harms.filter(({ item }) => !named.has(item.uid));
  return [
    ...firstLines(spared, ({ item, reason }) => `the drain spares ${displayName(item)}: ${describeReason(reason)}`),
    ...describeTrouble({ ...outcome, assessment: { ...outcome.assessment, harms } }),
    ...(backup?.saved ? [`saved ${count(backup.saved, "object")} before the delete, in ${backup.file}`] : []),
    ...(outcome.deleted > 0 ? [`${count(outcome.deleted, "object")} deleted`] : []),
  ];
}

export function refusalOf(way: Way, dryRun: boolean | undefined): Failure {
  const { obstacles, outcome } = way;
  const changed = outcome?.deleted ? "the release was not upgraded" : "nothing was changed";
  if (outcome && ["stuck", "interrupted", "no-operator"].includes(outcome.status)) {
    const remedies = remediesFor(outcome).filter(({ type }) => type !== "trust-operator");
    const cause = { stuck: "the drain did not end in time", interrupted: "interrupted" }[outcome.status as string];
    return new Failure(
      `${cause ?? "no operator pod is ready to run the finalizers"}; ${changed}`,
      asList([
        ...remedies.map((remedy) =>
          describeRemedy(remedy, { again: () => "", dryRun }, outcome.assessment.plan.policy),
        ),
        "then run the same command again",
      ]),
      exitCodeOf[outcome.status],
    );
  }
  return new Failure(
    [
      `refused: the upgrade would harm ${count(obstacles.length, "object")}; ${changed}`,
      ...firstLines(obstacles, describeObstacle),
    ].join("\n"),
    asList(waysOn(way, dryRun)),
    exitCodes.refused,
  );
}

function asList(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

function waysOn({ obstacles, outcome, spared }: Way, dryRun: boolean | undefined): string[] {
  const rehearsed = dryRun && "--dry-run=server";
  const lost = obstacles.flatMap(({ cause }) => (cause.type === "crd-goes" ? cause.loss : []));
  const crds = unique(lost.flatMap(({ crd, extension }) => (extension ? [] : crd.resource)));
  const extensions = unique(lost.flatMap(({ extension }) => extension ?? []));
  const reasons = spared.map(({ reason }) => reason.type);
  const wider = [
    ...(reasons.includes("outside-scope") || reasons.includes("older") ? ["--drain-scope cluster"] : []),
    ...(spared.some(({ older }) => older) ? ["--include-older"] : []),
  ];
  const rendered = obstacles.find(({ own }) => own === "rendered");
  const byHand = (
    outcome ? obstacles.filter(({ item }) => spared.some((one) => one.item.uid === item.uid)) : obstacles
  ).find(({ own }) => own !== "rendered");
  return [
    ...(crds.length > 0
      ? [
          `to keep them, keep their CRDs, and run this again: ${kubectlCommand("annotate", "crd", ...crds, `${resourcePolicy}=keep`, "--overwrite", rehearsed)}`,
        ]
      : []),
    ...extensions.map(
      (name) =>
        `to keep them, keep the extension, and run this again: ${kubectlCommand("annotate", "clusterextension", name, `${resourcePolicy}=keep`, "--overwrite", rehearsed)}`,
    ),
    ...(obstacles.some(({ cause }) => cause.type === "unserved")
      ? ["to keep their operator, use values or a chart version that leave it as it is"]
      : []),
    ...(rendered
      ? [
          `the new revision still renders ${displayName(rendered.item)}; if it is not needed, use values that leave it out`,
        ]
      : []),
    ...(!outcome && byHand ? ["if they are not needed, have them backed up and deleted first: add --drain"] : []),
    ...(wider.length > 0 ? [`to delete those too: add ${wider.join(" ")}`] : []),
    ...(outcome?.status === "drained" && spared.length === 0
      ? ["these were created during the drain: run the same command again"]
      : []),
    ...(byHand
      ? [
          `or delete them yourself while the operator runs, starting with: ${kubectlOn("delete", byHand.item.resource, byHand.item, rehearsed)}`,
        ]
      : []),
    `to go ahead anyway: ${outcome ? "replace --drain with" : "add"} --allow-harm`,
  ];
}
