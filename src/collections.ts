export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

/** One value for each key: the last, in the place of the first. */
export function uniqueBy<T>(values: T[], keyOf: (value: T) => unknown): T[] {
  return [...new Map(values.map((value) => [keyOf(value), value])).values()];
}

/** Without values whose JSON repeats that of another. */
export function distinct<T>(values: T[]): T[] {
  return uniqueBy(values, (value) => JSON.stringify(value));
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

/** Maps with a bounded number of calls under way. After a failure none starts, and those under way end first. */
export async function mapParallel<T, R>(
  values: readonly T[],
  width: number,
  map: (value: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const errors: unknown[] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < values.length && errors.length === 0) {
      const index = next++;
      try {
        results[index] = await map(values[index] as T, index);
      } catch (error) {
        errors.push(error);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(width, values.length) }, work));
  if (errors.length > 0) throw errors[0];
  return results;
}
