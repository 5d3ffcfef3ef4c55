/** Deletes the objects of the kinds `without`, then those of `kind`. It gives how long these took, or nothing if they hung. */
export type Experiment = (kind: string, without: string[], patienceMs: number) => Promise<number | undefined>;

export interface OrderFound {
  /** In each pair, the first kind has to be gone before the second is deleted. */
  pairs: [string, string][];
  /** It finished in no experiment, so nothing is known of it. */
  neverFinished: boolean;
}

/**
 * Finds a state in which the finalizers of `kind` finish, and then changes it by one kind at a time. So a finalizer
 * that is only broken or slow orders nothing.
 */
export async function searchOrder(
  kind: string,
  others: string[],
  settleMs: number,
  experiment: Experiment,
): Promise<OrderFound> {
  const results = new Map<string, { patienceMs: number; tookMs?: number }>();
  const attempt = async (without: string[], patienceMs = 3 * settleMs): Promise<number | undefined> => {
    const known = results.get(without.join());
    if (known && (known.tookMs !== undefined || known.patienceMs >= patienceMs)) return known.tookMs;
    const tookMs = await experiment(kind, without, patienceMs);
    results.set(without.join(), { patienceMs, tookMs });
    return tookMs;
  };
  for (const base of [[], others, ...others.map((other) => [other])]) {
    const tookMs = await attempt(base);
    if (tookMs === undefined) continue;
    const patienceMs = Math.max(settleMs, 3 * tookMs);
    // Most finalizers need nothing, which one more experiment shows.
    if (base.length === 0 && (await attempt(others, patienceMs)) !== undefined)
      return { pairs: [], neverFinished: false };
    const pairs: OrderFound["pairs"] = [];
    for (const other of others) {
      const changed = others.filter((one) => base.includes(one) !== (one === other));
      if ((await attempt(changed, patienceMs)) === undefined)
        pairs.push(base.includes(other) ? [other, kind] : [kind, other]);
    }
    return { pairs, neverFinished: false };
  }
  return { pairs: [], neverFinished: true };
}
