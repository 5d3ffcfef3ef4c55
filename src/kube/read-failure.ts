import { unique } from "../collections.ts";
import { messageOf } from "../failure.ts";
import { oneLine } from "../text.ts";
import { hasStatus } from "./api-error.ts";

/** What could not be read, and why. A look at a whole cluster goes on without it, and says so. */
export interface ReadFailure {
  what: string;
  cause: string;
  forbidden: boolean;
}

export function readFailureOf(what: string, error: unknown): ReadFailure {
  return { what, cause: oneLine(messageOf(error), 400), forbidden: hasStatus(error, 403) };
}

export function describeReadFailures(readFailures: ReadFailure[]): string[] {
  const forbidden = unique(readFailures.filter((failure) => failure.forbidden).map(({ what }) => what)).sort();
  const more = forbidden.length > 8 ? ` and ${forbidden.length - 8} more` : "";
  return [
    ...(forbidden.length > 0
      ? [`could not see, for lack of permission: ${forbidden.slice(0, 8).join(", ")}${more}`]
      : []),
    ...readFailures.filter((failure) => !failure.forbidden).map(({ what, cause }) => `could not see ${what}: ${cause}`),
  ];
}
