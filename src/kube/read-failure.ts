import { messageOf } from "../failure.ts";
import { oneLine } from "../text.ts";
import { hasStatus } from "./api-error.ts";

/** What was to be read. `cluster-wide` is a resource that may still have been read in one namespace. */
export type Unread =
  | { type: "resource" | "cluster-wide"; resource: string }
  | { type: "api"; apiVersion: string }
  | { type: "namespace" | "webhooks" | "releases" };

/** What could not be read, and why. A look at a whole cluster goes on without it, and says so. */
export interface ReadFailure {
  what: Unread;
  /** In the words of the API server, or of Helm. */
  message: string;
  forbidden: boolean;
}

export function readFailureOf(what: Unread, error: unknown): ReadFailure {
  return { what, message: oneLine(messageOf(error), 400), forbidden: hasStatus(error, 403) };
}

export function failureToList(failures: ReadFailure[], resource: string): ReadFailure | undefined {
  return failures.find(({ what }) => what.type === "resource" && what.resource === resource);
}
