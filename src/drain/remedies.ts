import type { ObjectName } from "../model/kube-object.ts";
import { shellWord } from "../text.ts";
import type { Outcome } from "./outcome.ts";

export function kubectlOn(verb: string, resource: string, { name, namespace }: Omit<ObjectName, "kind">): string {
  return `kubectl ${verb} ${shellWord(resource)} ${shellWord(name)}${namespace ? ` -n ${shellWord(namespace)}` : ""}`;
}

/** The next commands to type. `command` is the client-side command that takes the flags for a wider reach. */
export function remediesFor({ status, assessment, report }: Outcome, command: string): string[] {
  const operator = report?.operators.find(({ state }) => state !== "ready")?.operator;
  if (status === "no-operator" && operator)
    return [`repair the operator: ${kubectlOn("describe", operator.kind.toLowerCase(), operator)}`];
  const stuck = report?.objects[0]?.item;
  if (stuck) return [`see why it stays: ${kubectlOn("describe", stuck.resource, stuck)}`];
  const blockers = assessment.harms.filter(({ blocks }) => blocks);
  const first = blockers[0]?.item;
  if (!first) return [];
  const blocking = new Set(blockers.map(({ item }) => item));
  const judgements = assessment.judgements.filter(({ item }) => blocking.has(item));
  const older = judgements.some(({ older }) => older) ? " --include-older" : "";
  const withinReach = judgements.some(({ reason }) => /outside the scope|is older/.test(reason));
  return [
    first.mark && first.mark !== assessment.snapshot.ourMark
      ? `remove ${first.mark} first`
      : `move or delete them: ${kubectlOn("delete", first.resource, first)}`,
    ...(withinReach ? [`delete them too: ${command} --scope cluster${older}`] : []),
    ...(blockers.every(({ type }) => type === "stranded")
      ? [`leave them without an operator: ${command} --on-strand warn`]
      : []),
  ];
}
