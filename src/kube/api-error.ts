import { oneLine } from "../text.ts";

/** What the API server asked on the way, and what then said no or could not be reached. */
export type Refuser = "admission-webhook" | "admission-policy" | "conversion-webhook";

/** An answer that is no success. The status is 0 when there was no usable answer at all. */
export class ApiError extends Error {
  readonly detail: string;
  /** If this is set, asking again at once gives the same. */
  readonly refusedBy?: Refuser;

  constructor(
    readonly status: number,
    said: string,
    request: string,
    readonly retryAfterMs = 0,
  ) {
    const detail = oneLine(said, 500);
    super(`${request}: ${status ? `${status} ` : ""}${detail}`);
    this.detail = detail;
    this.refusedBy = refusals.find(([, phrase]) => phrase.test(said))?.[0];
  }
}

// A Status has no field for this, so only the API server's fixed phrases tell. No name of a kind or an object fits one.
const refusals: [Refuser, RegExp][] = [
  ["admission-webhook", /\b(admission|failed calling) webhook "[^"\s]+"/],
  ["admission-policy", /\bValidatingAdmissionPolicy '[^']+'( with binding '[^']+')? denied request/],
  ["conversion-webhook", /\bconversion webhook for \S+, Kind=/],
];

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** What `asking` gives, or nothing if the server answers with one of `statuses`. Every other fault throws. */
export function tolerate<T>(asking: Promise<T>, ...statuses: number[]): Promise<T | undefined> {
  return asking.catch((error: unknown) => (hasStatus(error, ...statuses) ? undefined : Promise.reject(error)));
}
