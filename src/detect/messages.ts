import type { Scope } from "../model/plan.ts";
import type { FoundKind, Inventory } from "./inventory.ts";
import { describePart } from "./parts/messages.ts";
import { describeDefaultScope } from "./scope/messages.ts";

/** What an uninstall deletes under `scope`, and why that scope, in plain words. */
export function describeScope(scope: Scope, inventory: Inventory): string[] {
  if (inventory.partial) return describePart(scope, inventory);
  const crdsGo = inventory.kinds.some(({ role, crd }) => role === "managed" && crd?.goes);
  const also = {
    release: [],
    namespace: [
      "those with a finalizer that were made by hand in the release's or the operator's namespace",
      ...(crdsGo ? ["those with a finalizer in any other namespace, if Helm is about to delete their CRD"] : []),
    ],
    cluster: ["those with a finalizer that were made by hand, wherever the operator watches"],
  }[scope];
  return [
    `With scope "${scope}", an uninstall deletes these custom resources and waits for their finalizers:`,
    ...["those that are part of the release", ...also].map((line) => `  - ${line}`),
    "It never deletes what another release deployed, what is marked to keep, or what is older than the release.",
    "If it would destroy any other object, or leave one with a finalizer and no operator, it stops before the first delete.",
    describeDefaultScope(inventory),
  ];
}

/** The line of .finalizer-guard.yaml that settles an unsure kind. */
export function howToSettle({ resource }: Pick<FoundKind, "resource">): string {
  if (resource.startsWith("*.")) return `kinds: {add: [PLURAL${resource.slice(1)}]} for each of its kinds`;
  return `kinds: {add: [${resource}]} or kinds: {exclude: [${resource}]}`;
}
