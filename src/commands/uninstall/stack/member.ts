import { goesWithRelease } from "../../../detect/kinds/crds.ts";
import type { Client } from "../../../kube/client.ts";
import { namespaceOf, withServedKinds } from "../../../kube/served-kinds.ts";
import { type Item, toItem } from "../../../model/item.ts";
import { helmRelease, type Owner } from "../../../model/owner.ts";
import type { Policy } from "../../../model/plan.ts";
import { fullNameOf } from "../../../model/plan.ts";
import { type EnginePlan, makeEnginePlan } from "../../drain/engine-plan.ts";
import type { Removals } from "../../drain/removed-earlier.ts";
import type { Target } from "../../drain/target.ts";

/** One of the releases that a run removes. */
export interface Member {
  target: Target;
  engine: EnginePlan;
  /** What Helm deletes, as its manifest has it. */
  objects: Item[];
  /** The user did not name it: `--with-dependents` added it. */
  added: boolean;
}

export async function memberOf(
  client: Client,
  target: Target,
  wishes: Partial<Policy>,
  added: boolean,
): Promise<Member> {
  const [engine, served] = await Promise.all([
    makeEnginePlan(client, target, wishes),
    withServedKinds(client, target.manifests.filter(goesWithRelease)),
  ]);
  const objects = served.map(({ kind, manifest }, index) => {
    const namespace = namespaceOf(kind, manifest, target.release.namespace);
    const { name, labels } = manifest.metadata;
    return toItem(kind, {
      ...manifest,
      metadata: { name, labels, namespace, uid: `${fullNameOf(target.release)}/${index}` },
    });
  });
  return { target, engine, objects, added };
}

export function ownerFor({ engine: { plan } }: Member): Owner {
  return helmRelease(plan.release, plan.record.via);
}

/** An earlier run has got past Helm's step. */
export function isPastHelm({ target }: Member): boolean {
  return target.stored?.status === "uninstalled";
}

/** The kinds that its own operator serves. */
export function kindsServedBy({ engine: { plan } }: Member): string[] {
  return plan.kinds.flatMap(({ resource, role, operators }) =>
    role !== "excluded" && operators.length > 0 ? resource : [],
  );
}

/** The UIDs are copied: a plan that came to overlook its own objects would end its drain while they are still there. */
export function removalsOf(members: Member[], uids: string[] = []): Removals {
  return {
    uids: new Set(uids),
    records: members.map(({ engine }) => engine.plan.record),
    releases: members.map(ownerFor),
  };
}
