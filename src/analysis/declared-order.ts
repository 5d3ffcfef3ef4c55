import { cycleIn, type Edge, ranks } from "../drain/order.ts";
import { Failure } from "../failure.ts";

/** In each chain a kind must be gone before the next is deleted. */
export function edgesOfChains(chains: string[][]): Edge[] {
  return chains.flatMap((chain) =>
    chain.slice(1).map((to, index) => ({ from: chain[index] as string, to, rank: ranks.declared })),
  );
}

/** The author's order, checked: a slip here would silently delete in the wrong order. */
export function configuredEdges(chains: string[][], known: string[]): Edge[] {
  const unknown = chains.flat().find((resource) => !known.includes(resource));
  if (unknown) {
    throw new Failure(
      `the order names ${unknown}, which is no kind of this chart`,
      "In .finalizer-guard.yaml, correct the name or list it under kinds.add.",
    );
  }
  const edges = edgesOfChains(chains);
  const cycle = cycleIn(edges);
  if (cycle.length > 0) {
    throw new Failure(
      `the order runs in a circle through ${cycle.join(", ")}`,
      "Remove one of those entries from order in .finalizer-guard.yaml.",
    );
  }
  return edges;
}
