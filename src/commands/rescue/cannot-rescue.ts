import { exitCodes, Failure } from "../../failure.ts";

/** Without a `remedy`, only the last resort is left. The plan adds that, since it knows the finalizers. */
export function cannotRescue(cause: string, remedy = ""): Failure {
  return new Failure(`the rescue cannot work: ${cause}`, remedy, exitCodes.refused);
}
