import { keepPolicyOf } from "../../model/owner.ts";
import type { Plan, PlannedOperator, ReleaseName } from "../../model/plan.ts";
import { crdGroup, type Fate, type ReleaseRecord, recordKey } from "../../model/record.ts";
import type { Extension } from "./find.ts";
import { extensionGroup, extensionKind, extensionResource, isExtension } from "./resources.ts";

/** The plan with each extension replaced by its Deployments, and each of its kinds tied to those. */
export function withExtensions(plan: Plan, extensions: Extension[]): Plan {
  if (extensions.length === 0) return plan;
  // The hook's plan has one id for all the extensions of a file.
  const idOf = ({ planned }: Extension): string => `${planned.id}/${planned.name}`;
  const deployments = extensions.flatMap((extension) =>
    extension.deployments.map(({ metadata: { name }, spec }): PlannedOperator => {
      const targets = spec?.template?.metadata?.annotations?.["olm.targetNamespaces"];
      return {
        id: idOf(extension),
        kind: "Deployment",
        name,
        namespace: extension.planned.namespace,
        namespaces: targets ? targets.split(",") : undefined,
        installedFor: { deployedBy: extension.deployedBy },
      };
    }),
  );
  // A chart that holds OLM itself drains its extensions too.
  const drainsThem = plan.kinds.some(({ resource }) => resource === extensionResource);
  const kinds = plan.kinds.map((kind) => {
    const own = extensions.filter((extension) => extension.kinds.includes(kind.resource));
    const named = extensions.filter(({ planned }) => kind.operators.includes(planned.id));
    if (own.length === 0) return { ...kind, operators: [...kind.operators, ...named.map(idOf)] };
    const before = drainsThem ? [...(kind.before ?? []), extensionResource] : kind.before;
    return { ...kind, operators: own.map(idOf), before };
  });
  return {
    ...plan,
    record: withInstalled(plan.record, extensions),
    kinds,
    operators: [...plan.operators.filter((operator) => !isExtension(operator)), ...deployments],
  };
}

/** What the garbage collector takes with the release's extensions goes with the release, as if Helm deleted it. */
export function withInstalled(record: ReleaseRecord, extensions: Extension[]): ReleaseRecord {
  if (extensions.length === 0) return record;
  const fates: Record<string, Fate> = {};
  const releases: ReleaseName[] = [];
  let { deleted } = record;
  for (const { planned, fate, crds, deployments } of extensions) {
    const isItself = (key: string): boolean =>
      key.startsWith(`${extensionGroup}/${extensionKind}/`) && key.endsWith(`/${planned.name}`);
    if (fate === "stays") deleted = deleted.filter((key) => !isItself(key));
    if (crds.length + deployments.length > 0) releases.push(planned);
    const made = [
      [crdGroup, "CustomResourceDefinition", crds],
      ["apps", "Deployment", deployments],
    ] as const;
    // The collector ignores a mark to keep. Left out here, such an object blocks as any kept dependent does.
    for (const [group, kind, objects] of made)
      for (const { metadata } of objects)
        if (!keepPolicyOf(metadata)) fates[recordKey(group, { ...metadata, kind })] = fate;
  }
  return {
    ...record,
    deleted: [...deleted, ...Object.keys(fates)],
    installed: { fates, releases },
  };
}
