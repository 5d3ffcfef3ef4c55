import type { Item } from "../model/item.ts";
import type { ObjectName } from "../model/kube-object.ts";
import { isSomeoneElse, type Owner } from "../model/owner.ts";
import type { Harm } from "./decide/blockers.ts";
import type { Outcome } from "./outcome.ts";

export type Remedy =
  | { type: "repair-operator"; operator: ObjectName }
  | { type: "examine-object" | "delete-object" | "deploy-keep" | "disown"; item: Item }
  | { type: "remove-deployer"; owner: Owner }
  | { type: "widen-scope"; includeOlder: boolean }
  | { type: "install-operator"; resource: string }
  | { type: "allow-stranding" | "one-at-a-time" | "trust-operator" };

/** The ways on from a drain that did not end well, the best first. */
export function remediesFor({
  status,
  assessment,
  report,
}: Pick<Outcome, "status" | "assessment" | "report">): Remedy[] {
  const operator = report?.operators.find(({ state }) => state !== "ready")?.operator;
  if (status === "no-operator" && operator) return [{ type: "repair-operator", operator }];
  const stuck = report?.objects[0]?.item;
  if (stuck && report.objects[0]?.evidence.some(({ type }) => type === "no-operator"))
    return [{ type: "install-operator", resource: stuck.resource }, { type: "trust-operator" }];
  if (stuck) return [{ type: "examine-object", item: stuck }];
  const blockers = assessment.harms.filter(({ blocks }) => blocks);
  if (!blockers[0]) return [];

  const remedies = waysPast(blockers[0], assessment.snapshot.ours);
  if (blockers.some(({ reason }) => reason.type === "outside-scope" || reason.type === "older")) {
    const blocking = new Set(blockers.map(({ item }) => item));
    const includeOlder = assessment.judgements.some(({ item, older }) => older && blocking.has(item));
    remedies.push({ type: "widen-scope", includeOlder });
  }
  if (blockers.every(({ type }) => type === "stranded")) remedies.push({ type: "allow-stranding" });
  return remedies;
}

function waysPast({ item, cause }: Harm, ours: Owner): Remedy[] {
  if (cause.type === "in-manifest" || cause.type === "keep-not-deployed") return [{ type: "deploy-keep", item }];
  if (cause.type === "peer-in-doubt" && cause.peer.doubt === "leaving") return [{ type: "one-at-a-time" }];
  if (cause.type === "owners-go" || cause.type === "contents-unseen") return [{ type: "disown", item }];
  const owner = item.deployedBy;
  return [isSomeoneElse(owner, ours) ? { type: "remove-deployer", owner } : { type: "delete-object", item }];
}

/** Whether it takes the plugin's own command, which has flags that the hook lacks. */
export function needsPlugin({ type }: { type: string }): boolean {
  return type === "widen-scope" || type === "allow-stranding" || type === "trust-operator";
}
