/** Why the API server refuses an object. `says` completes a sentence that starts with the field. */
export interface Problem {
  field: string;
  says: string;
  /** The client's models have no such field. Helm 4 fails on that, and Helm 3 drops it. */
  unknown?: boolean;
}

export function demand(met: unknown, field: string, says: string): Problem[] {
  return met ? [] : [{ field, says }];
}

export function required(value: unknown, field: string): Problem[] {
  return demand(Array.isArray(value) ? value.length : value, field, "is missing");
}

export function oneOf(value: string | undefined, field: string, allowed: string[]): Problem[] {
  return demand(!value || allowed.includes(value), field, `is "${value}", and must be ${allowed.join(" or ")}`);
}

export function between(value: number | undefined, field: string, least: number, most = Infinity): Problem[] {
  const range = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
  return demand(!isSet(value) || (value >= least && value <= most), field, `is ${value}, and must be ${range}`);
}

/** Templates leave many a field null, which means the same as absent. */
export function isSet<T>(value: T | null | undefined): value is T {
  return value !== null && value !== undefined;
}

/** An empty entry is read as one with no field set. */
export function each<T extends object>(
  list: T[] | undefined,
  field: string,
  check: (entry: T, field: string) => Problem[],
): Problem[] {
  return (list ?? []).flatMap((entry, index) => check(entry ?? {}, `${field}[${index}]`));
}

export function noRepeats(values: (string | undefined)[], field: string, noun: string): Problem[] {
  const repeated = values.find((value, index) => value && values.indexOf(value) < index);
  return demand(!repeated, field, `has the ${noun} "${repeated}" twice`);
}
