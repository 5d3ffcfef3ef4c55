import { groupBy, mapParallel, uniqueBy } from "../collections.ts";
import { splitResource } from "../model/kube-object.ts";
import type { Client } from "./client.ts";

/** A right. Without a namespace it is wanted in the whole cluster. */
export interface Right {
  verb: string;
  resource: string;
  namespace?: string;
  name?: string;
}

const mostAskedSingly = 16;

const keyOf = ({ verb, resource, namespace, name }: Right): string => `${verb} ${resource} ${namespace} ${name}`;

/** Each gives a right that includes the given one; the widest comes first. */
const widenings: ((right: Right) => Right)[] = [
  ({ verb }) => ({ verb, resource: "*.*" }),
  ({ verb, resource }) => ({ verb, resource: resource.replace(/^[^.]+/, "*") }),
  ({ verb, resource }) => ({ verb, resource }),
  ({ verb, resource, namespace }) => ({ verb, resource: resource.replace(/^[^.]+/, "*"), namespace }),
];

/** Those of `rights` that the API server says we lack. Kinds times namespaces can be thousands, so one answer may cover many. */
export async function lacking(client: Client, rights: Right[]): Promise<Right[]> {
  let open = uniqueBy(rights, keyOf);
  for (const widen of widenings) {
    if (open.length <= mostAskedSingly) break;
    const groups = [...groupBy(open, (right) => keyOf(widen(right))).values()].filter(({ length }) => length > 1);
    const held = await mapParallel(groups, 16, async (group) =>
      (await isAllowed(client, widen(group[0] as Right))) ? group : [],
    );
    const covered = new Set(held.flat());
    open = open.filter((right) => !covered.has(right));
  }
  return (await mapParallel(open, 16, async (right) => ((await isAllowed(client, right)) ? [] : [right]))).flat();
}

export async function isAllowed(client: Client, { verb, resource, namespace, name }: Right): Promise<boolean> {
  const { plural, group } = splitResource(resource);
  const spec = { resourceAttributes: { verb, group, resource: plural, namespace, name } };
  const body = { apiVersion: "authorization.k8s.io/v1", kind: "SelfSubjectAccessReview", spec };
  const { status } = await client.request<{ status: { allowed: boolean } }>(
    "POST",
    "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    { body },
  );
  return status.allowed;
}
