import { groupBy } from "../../collections.ts";
import { deleteHooksIn } from "../../detect/delete-hooks.ts";
import type { FoundKind, Inventory } from "../../detect/inventory.ts";
import { describeScope, howToSettle } from "../../detect/messages.ts";
import { splitResource } from "../../model/kube-object.ts";
import type { Scope } from "../../model/plan.ts";
import { describeExtensionRemoval } from "../../olm/extensions/messages.ts";
import { isExtension } from "../../olm/extensions/resources.ts";
import { count, indent } from "../../text.ts";
import { table } from "../output/table.ts";
import { describeEdgeReason, describeKindReason, describeOperatorReasons } from "./reasons.ts";

export function inventoryAsText(inventory: Inventory, scope: Scope): string[] {
  const { operators, kinds, carriers } = inventory;
  const ours = kinds.filter(
    ({ role, unsure, excluded, external }) => role === "managed" || unsure || excluded || external,
  );
  const foreign = groupBy(
    kinds.filter((kind) => !ours.includes(kind)),
    ({ resource }) => splitResource(resource).group,
  );
  const sections = [
    operators.length === 0
      ? ["No operator: no workload has the rights to watch one of the chart's custom resources."]
      : table([
          ["OPERATOR", "WATCHES", "WHY"],
          ...operators.map((operator) => [
            `${operator.kind}/${operator.name}`,
            operator.watch,
            describeOperatorReasons(operator, inventory).join("; "),
          ]),
        ]),
    operators.filter(isExtension).flatMap(describeExtensionRemoval),
    ours.length === 0
      ? []
      : table([
          ["KIND", "ROLE", "CRD", "WHY"],
          ...ours.map((kind) => [kind.resource, roleOf(kind), fateOf(kind), describeKindReason(kind.reason)]),
        ]),
    titled(
      "The operator might not manage the unsure kinds, so only the release's own objects are deleted. To decide, write in .finalizer-guard.yaml:",
      kinds.filter(({ unsure }) => unsure).map(howToSettle),
    ),
    titled(
      "Other projects' kinds, which are never deleted:",
      [...foreign].map(
        ([group, members]) =>
          `${group} (${members.some(({ resource }) => resource.startsWith("*")) ? "all kinds" : count(members.length, "kind")})`,
      ),
    ),
    titled(
      "Order: a kind is deleted once all kinds below it are gone. References between live objects can add to this order.",
      orderTree(kinds),
    ),
    titled(
      "Other kinds that are checked for the operator's finalizers. Only the release's own objects are deleted:",
      carriers.map(({ resource }) => resource),
    ),
    titled(
      "The chart's own pre-delete hooks:",
      deleteHooksIn(inventory).map(
        ({ manifest, purpose }) => `${manifest.kind}/${manifest.metadata.name}: ${purposes[purpose]}`,
      ),
    ),
    operators.length === 0 && !inventory.partial ? [] : describeScope(scope, inventory),
  ];
  return sections.filter(({ length }) => length > 0).flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}

const purposes = {
  drains: "deletes custom resources",
  gates: "refuses while custom resources exist",
  strips: "removes finalizers",
  other: "leaves custom resources alone",
};

function titled(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map(indent)] : [];
}

function roleOf({ role, unsure, excluded, external }: FoundKind): string {
  return excluded ? "excluded" : external ? "external" : role + (unsure ? " (unsure)" : "");
}

function fateOf({ crd }: FoundKind): string {
  return !crd ? "elsewhere" : crd.switchedOnBy ? "off" : crd.goes ? "deleted" : "stays";
}

function orderTree(kinds: FoundKind[]): string[] {
  const edges = kinds.flatMap((kind) => kind.edges);
  const shown = new Set<string>();
  const below = (resource: string, indent: string): string[] => {
    // A kind can lie below several others; its own branch is drawn once.
    if (shown.has(resource)) return [];
    shown.add(resource);
    return edges
      .filter(({ to }) => to === resource)
      .flatMap(({ from, reason }, index, { length }) => {
        const last = index === length - 1;
        return [
          `${indent}${last ? "└─" : "├─"} ${splitResource(from).plural}: ${describeEdgeReason(reason, false)}`,
          ...below(from, indent + (last ? "   " : "│  ")),
        ];
      });
  };
  const tops = kinds.filter(({ resource, edges: own }) => own.length === 0 && edges.some(({ to }) => to === resource));
  return tops.flatMap(({ resource }) => [resource, ...below(resource, "")]);
}
