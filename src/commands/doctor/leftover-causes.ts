import { mapParallel } from "../../collections.ts";
import { guardPrefix, instanceLabel, isComponent } from "../../guard/names.ts";
import { nameOf } from "../../model/kube-object.ts";
import { annotatedRelease } from "../../model/owner.ts";
import type { ClusterState } from "./cluster-state.ts";
import type { Diagnosis, Repair } from "./diagnosis.ts";
import type { OperatorStatus } from "./operator-search.ts";

export function guardLeftovers({ objects, releases }: ClusterState): Diagnosis[] {
  return objects
    .filter(({ object }) => !object.metadata.deletionTimestamp)
    .flatMap(({ kind, object }): Diagnosis[] => {
      const { name, namespace } = object.metadata;
      const shared = { objects: [nameOf(object)], evidence: [] };
      const repair: Repair[] = [{ type: "delete", resource: kind.resource, name, namespace }];
      if (isComponent(object, "rescue") && kind.kind === "Namespace")
        return [{ ...shared, cause: { type: "leftover-rescue" }, level: "later", repair }];
      if (!isComponent(object, "stand-down")) return [];
      const ofRelease = releases.some(
        (release) => release.namespace === namespace && name.startsWith(guardPrefix(release.name)),
      );
      const cause = { type: "leftover-stand-down", ofRelease } as const;
      return [
        ofRelease ? { ...shared, cause, level: "later", repair } : { ...shared, cause, level: "note", repair: [] },
      ];
    });
}

export async function leftoverPolicies({
  policies,
  crds,
  operators,
  namespace,
  readFailures,
}: ClusterState): Promise<Diagnosis[]> {
  if (readFailures.some(({ forbidden }) => forbidden)) return [];
  const relevant = policies.filter(({ metadata }) => !namespace || annotatedRelease(metadata)?.namespace === namespace);
  const leftovers = await mapParallel(relevant, 8, async ({ metadata, spec }): Promise<Diagnosis[]> => {
    const { apiVersion = "", kind } = spec?.paramKind ?? {};
    const crd = crds.find((candidate) => candidate.kind === kind && apiVersion.startsWith(`${candidate.group}/`));
    const serving = crd ? await operators.serving({ resource: crd.resource, finalizer: crd.group }) : [];
    const release = annotatedRelease(metadata);
    // Another install of the operator has policies of its own.
    const mayBeItsOperator = ({ operator: { deployedBy } }: OperatorStatus): boolean =>
      !release || !deployedBy || (deployedBy.deployer === "helm" && deployedBy.namespace === release.namespace);
    if (serving.some(mayBeItsOperator)) return [];
    return [
      {
        cause: { type: "leftover-policy" },
        level: "later",
        objects: [{ kind: "ValidatingAdmissionPolicy", name: metadata.name }],
        evidence: [],
        repair: [{ type: "delete-policies", guard: metadata.labels?.[instanceLabel] }],
      },
    ];
  });
  return leftovers.flat();
}
