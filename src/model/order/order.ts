/** `from` must be gone before `to` is deleted. A lower rank is better evidence. */
export interface Edge {
  from: string;
  to: string;
  rank: number;
}

export const ranks = {
  declared: 0,
  certain: 1,
  schema: 2,
  likely: 3,
  parentLabel: 4,
  selector: 5,
  label: 6,
  faint: 7,
} as const;

/** Each kind with the kinds that must be gone before it. */
export type Order = Map<string, Set<string>>;

/**
 * Where evidence runs in a circle, the better evidence wins, and kinds with equally good evidence both ways go
 * together. The result has no cycle, and holds even through kinds that have no objects.
 */
export function orderOf(edges: Edge[]): Order {
  const order: Order = new Map();
  for (const rank of Object.values(ranks)) {
    const after = reachable(edges.filter((edge) => edge.rank <= rank));
    for (const [from, later] of after) {
      for (const to of later) {
        if (!after.get(to)?.has(from)) order.set(to, (order.get(to) ?? new Set<string>()).add(from));
      }
    }
  }
  return order;
}

/** The kinds on a cycle. */
export function cycleIn(edges: Edge[]): string[] {
  return [...reachable(edges)].filter(([kind, later]) => later.has(kind)).map(([kind]) => kind);
}

/** The kinds in layers, for showing. The drain itself starts each kind as soon as its own predecessors are gone. */
export function stepsOf(kinds: string[], order: Order): string[][] {
  const steps: string[][] = [];
  for (let rest = kinds; rest.length > 0; ) {
    const step = rest.filter((kind) => !rest.some((other) => order.get(kind)?.has(other)));
    steps.push(step);
    rest = rest.filter((kind) => !step.includes(kind));
  }
  return steps;
}

function reachable(edges: Edge[]): Map<string, Set<string>> {
  const after = new Map<string, Set<string>>();
  for (const { from, to } of edges) after.set(from, (after.get(from) ?? new Set<string>()).add(to));
  // A Set's iterator also visits what is added on the way.
  for (const later of after.values())
    for (const kind of later) for (const next of after.get(kind) ?? []) later.add(next);
  return after;
}
