import { splitResource } from "../../../model/kube-object.ts";
import { type Operator, reaches } from "../../../model/operator.ts";
import { allowing, type Grant } from "../../../model/rbac.ts";
import type { LiveGrant } from "../peers/second-installs.ts";

/** A workload, wherever it runs and whatever made it, with its rights. */
export interface Writer {
  operator: Operator;
  grants: LiveGrant[];
}

/**
 * The workloads that could run the finalizers of a kind whose operator is another release. Nothing if rights cannot
 * tell, since a refusal needs proof: then something that may do anything runs, or something outside the cluster reports.
 */
export function externalOperatorsOf(resource: string, writers: Writer[], all: LiveGrant[]): Operator[] | undefined {
  const { group } = splitResource(resource);
  const meant = (grants: LiveGrant[]): LiveGrant[] => grants.filter(({ apiGroups }) => apiGroups.includes(group));
  const writes = (grants: Grant[], part = ""): Grant[] => allowing(grants, resource + part, "update", "patch");
  const forUsers = meant(all).filter(
    ({ subjects, general }) => !general && subjects.some((name) => !name.startsWith("system:serviceaccount:")),
  );
  if (writes(forUsers, "/status").length + writes(forUsers, "/finalizers").length > 0) return undefined;
  const found = writers.flatMap(({ operator, grants }): Operator[] => {
    const places = writes(meant(grants)).map(({ namespace }) => namespace);
    const everywhere = places.includes(undefined);
    const reach = everywhere ? operator.reach : (places as string[]).filter((place) => reaches(operator, place));
    return places.length > 0 ? [{ ...operator, reach, serves: { resource, everywhere } }] : [];
  });
  const almighty = writers.some(({ operator, grants }) => operator.ready && writes(grants).length > 0);
  return found.length === 0 && almighty ? undefined : found;
}
