import { Failure } from "../../failure.ts";
import { hasStatus } from "../../kube/api-error.ts";

/** Only the cluster tells what goes with an extension, so without that look nothing can be judged. */
export function withRightsForExtensions<T>(looking: Promise<T>): Promise<T> {
  return looking.catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
    throw new Failure(
      `cannot see what goes with the release's ClusterExtension: ${error.message}`,
      "Use an identity that may get ClusterExtensions and ClusterObjectSets, and list CRDs and the operator's Deployments.",
    );
  });
}
