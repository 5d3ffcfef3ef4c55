import { mapParallel } from "../../../collections.ts";
import { guardPrefix, instanceLabel, isComponent } from "../../../guard/names.ts";
import { nameOf } from "../../../model/kube-object.ts";
import { annotatedRelease, isSomeoneElse, ownerOf } from "../../../model/owner.ts";
import type { ClusterState } from "../cluster-state.ts";
import type { Diagnosis, Repair } from "../diagnosis.ts";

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
      // Values can move the guard out of the release's namespace. Helm's annotations on its start marker show that.
      const marker = objects.find(
        ({ object: { metadata } }) =>
          metadata.namespace === namespace && metadata.name === name.replace(/stand-down$/, "start"),
      );
      const ofRelease =
        Boolean(marker && annotatedRelease(marker.object.metadata)) ||
        releases.some((release) => release.namespace === namespace && name.startsWith(guardPrefix(release.name)));
      const cause = { type: "leftover-stand-down", ofRelease } as const;
      return [
        ofRelease ? { ...shared, cause, level: "later", repair } : { ...shared, cause, level: "note", repair: [] },
      ];
    });
}

export async function leftoverPolicies(state: ClusterState): Promise<Diagnosis[]> {
  const { policies, namespace, readFailures } = state;
  if (readFailures.some(({ forbidden }) => forbidden)) return [];
  const relevant = policies.filter(({ metadata }) => !namespace || annotatedRelease(metadata)?.namespace === namespace);
  const leftovers = await mapParallel(relevant, 8, async (policy): Promise<Diagnosis[]> => {
    if (await isNeeded(policy, state)) return [];
    const { name, labels } = policy.metadata;
    const guard = labels?.[instanceLabel];
    return [
      {
        cause: { type: "leftover-policy" },
        level: "later",
        objects: [{ kind: "ValidatingAdmissionPolicy", name }],
        evidence: [],
        repair: [
          guard ? { type: "delete-policies", guard } : { type: "delete", resource: "validatingadmissionpolicy", name },
        ],
      },
    ];
  });
  return leftovers.flat();
}

async function isNeeded({ metadata, spec }: ClusterState["policies"][number], state: ClusterState): Promise<boolean> {
  const release = annotatedRelease(metadata);
  // The policy for carriers names no kind that leads to its operator, so it is judged by the rest of its guard.
  if (!spec?.paramKind) {
    const rest = state.policies.filter(
      (other) => other.spec?.paramKind && other.metadata.labels?.[instanceLabel] === metadata.labels?.[instanceLabel],
    );
    if (rest.length > 0) return (await Promise.all(rest.map((other) => isNeeded(other, state)))).includes(true);
    return !release || state.namespaces.some((namespace) => namespace.metadata.name === release.namespace);
  }
  const { apiVersion = "", kind } = spec.paramKind;
  const crd = state.crds.find((candidate) => candidate.kind === kind && apiVersion.startsWith(`${candidate.group}/`));
  const serving = crd ? await state.operators.serving({ resource: crd.resource, finalizer: crd.group }) : [];
  // Another install of the operator has policies of its own.
  return serving.some(
    ({ operator: { deployedBy } }) =>
      !release ||
      !isSomeoneElse(deployedBy, ownerOf("", "", metadata)) ||
      (deployedBy.deployer === "helm" && deployedBy.namespace === release.namespace),
  );
}
