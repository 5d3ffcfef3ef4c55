import { exitCodes, Failure } from "../../failure.ts";

export function cannotRescue(
  cause: string,
  remedy = "Install the operator again in another namespace, or as a last resort use --remove-finalizer.",
): Failure {
  return new Failure(`the rescue cannot work: ${cause}`, remedy, exitCodes.refused);
}
