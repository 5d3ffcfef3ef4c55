export const exitCodes = { done: 0, error: 1, refused: 2, stuck: 3, interrupted: 130 } as const;

/** A fault that the user can repair. It is shown as a cause and a remedy, never as a stack trace. */
export class Failure extends Error {
  constructor(
    cause: string,
    readonly remedy: string,
    readonly exitCode: number = exitCodes.error,
  ) {
    super(cause);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
