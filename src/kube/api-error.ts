/** An answer that is no success. The status is 0 when there was no usable answer at all. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly detail: string,
    request: string,
    readonly retryAfterMs = 0,
  ) {
    super(`${request}: ${status ? `${status} ` : ""}${detail}`);
  }

  /** An admission or conversion webhook, or a policy, gave this answer. Asking again at once gives the same. */
  get fromWebhook(): boolean {
    return /webhook|ValidatingAdmissionPolicy/.test(this.detail);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** What `asking` gives, or nothing if the server answers with one of `statuses`. Every other fault throws. */
export function tolerate<T>(asking: Promise<T>, ...statuses: number[]): Promise<T | undefined> {
  return asking.catch((error: unknown) => (hasStatus(error, ...statuses) ? undefined : Promise.reject(error)));
}
