import { groupBy } from "../../collections.ts";
import { Failure } from "../../failure.ts";
import { cycleIn, type Edge, orderOf, ranks } from "../../model/order/order.ts";
import type { CatalogEntry } from "../catalog.ts";
import type { Inventory } from "../inventory.ts";
import type { Crd } from "../kinds/crds.ts";
import { type Convention, edgesByName } from "./name-order.ts";
import { edgesInSchemas } from "./schema-order.ts";

export type EdgeReason =
  | { type: "configuration" }
  | { type: "name"; convention?: Convention }
  | { type: "catalog"; source: string }
  | { type: "schema"; field: string };

export interface ExplainedEdge extends Edge {
  reason: EdgeReason;
}

/** In each chain a kind must be gone before the next is deleted. */
export function edgesOfChains(chains: string[][], rank: number): Edge[] {
  return chains.flatMap((chain) => chain.slice(1).map((to, index) => ({ from: chain[index] as string, to, rank })));
}

/** All evidence of order, without what better evidence contradicts. Only the `own` kinds are guessed about. */
export function edgesAmong(
  known: string[],
  own: string[],
  crdOf: (resource: string) => Crd | undefined,
  configured: string[][],
  entries: CatalogEntry[],
): ExplainedEdge[] {
  const declared = (edges: Edge[], reason: EdgeReason): ExplainedEdge[] => edges.map((edge) => ({ ...edge, reason }));
  const present = (chain: string[]): string[] => chain.filter((resource) => known.includes(resource));
  const crds = own.flatMap((resource) => crdOf(resource) ?? []);
  const inSchemas = edgesInSchemas(crds);
  const edges = [
    ...declared(checked(configured, known), { type: "configuration" }),
    ...entries.flatMap(({ order = [], source }) =>
      declared(edgesOfChains(order.map(present), ranks.certain), { type: "catalog", source }),
    ),
    ...inSchemas.map(
      ({ from, to, rank, field }): ExplainedEdge => ({ from, to, rank, reason: { type: "schema", field } }),
    ),
    ...edgesByName(own, crds, inSchemas).map(
      ({ from, to, convention }): ExplainedEdge => ({
        from,
        to,
        rank: ranks.faint,
        reason: convention ? { type: "name", convention } : { type: "name" },
      }),
    ),
  ];
  const order = orderOf(edges);
  const holding = edges.filter(({ from, to }) => order.get(to)?.has(from));
  return [...groupBy(holding, ({ from, to }) => `${from} ${to}`).values()].map((same) =>
    same.reduce((best, edge) => (edge.rank < best.rank ? edge : best)),
  );
}

/** A slip in the author's order would silently delete in the wrong one. */
function checked(chains: string[][], known: string[]): Edge[] {
  const unknown = chains.flat().find((resource) => !known.includes(resource));
  if (unknown) {
    throw new Failure(
      `the order names ${unknown}, which is no kind of this chart`,
      "In .finalizer-guard.yaml, correct the name or list it under kinds.add.",
    );
  }
  const edges = edgesOfChains(chains, ranks.declared);
  const cycle = cycleIn(edges);
  if (cycle.length > 0) {
    throw new Failure(
      `the order runs in a circle through ${cycle.join(", ")}`,
      "Remove one of those entries from order in .finalizer-guard.yaml.",
    );
  }
  return edges;
}

/** For each kind, all kinds that must wait for it. */
export function laterKinds({ kinds }: Inventory): Map<string, string[]> {
  const order = orderOf(kinds.flatMap(({ edges }) => edges));
  const resources = kinds.map(({ resource }) => resource);
  return new Map(resources.map((resource) => [resource, resources.filter((later) => order.get(later)?.has(resource))]));
}
