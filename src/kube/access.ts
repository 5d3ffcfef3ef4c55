import { mapParallel, uniqueBy } from "../collections.ts";
import { splitResource } from "../model/kube-object.ts";
import type { Client } from "./client.ts";

/** A right. Without a namespace it is wanted in the whole cluster. */
export interface Right {
  verb: string;
  resource: string;
  namespace?: string;
  name?: string;
}

/** Those of `rights` that the API server says we lack. */
export async function lacking(client: Client, rights: Right[]): Promise<Right[]> {
  const distinct = uniqueBy(
    rights,
    ({ verb, resource, namespace, name }) => `${verb} ${resource} ${namespace} ${name}`,
  );
  const missing = await mapParallel(distinct, 16, async (right) => {
    const { plural, group } = splitResource(right.resource);
    const spec = {
      resourceAttributes: { verb: right.verb, group, resource: plural, namespace: right.namespace, name: right.name },
    };
    const body = { apiVersion: "authorization.k8s.io/v1", kind: "SelfSubjectAccessReview", spec };
    const { status } = await client.request<{ status: { allowed: boolean } }>(
      "POST",
      "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
      { body },
    );
    return status.allowed ? [] : [right];
  });
  return missing.flat();
}
