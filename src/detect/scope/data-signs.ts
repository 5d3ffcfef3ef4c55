import { splitResource } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { allows, type Grant, named } from "../../model/rbac.ts";
import type { FoundKind, Inventory } from "../inventory.ts";
import { schemaOf } from "../kinds/crds.ts";
import { holdOn, holds, isWorkload } from "../operators/candidates.ts";
import { grantsOf } from "../operators/rbac.ts";
import type { DataSign, Harm, Unseen } from "./data-sign.ts";
import { indirectRightOf, reachOf, recordsOf, storeRightOf, unknownRoleOf } from "./rights-signs.ts";
import { fieldSignIn, isOpen } from "./schema-signs.ts";
import { namesData } from "./words.ts";
import { hostAccessOf, settingOf, storageDriverIn } from "./workload-signs.ts";

/** What acts on an operator's kinds. */
export interface Actor {
  name: string;
  grants: Grant[];
  workloads: Manifest[];
}

/** What a cluster tells of an operator that a package manager installed. `id` is that of its stand-in. */
export interface InstalledOperator extends Actor {
  id: string;
  kinds: string[];
}

/** The clearest reason not to give the scope `namespace`. Only an operator with none has earned it. */
export function dataSignIn(inventory: Inventory, installed: InstalledOperator[] = []): DataSign | undefined {
  const { catalogued, operators } = inventory;
  if (inventory.partial) return { type: "partial-chart" };
  const destroys = catalogued.find((entry) => entry.destroys)?.destroys;
  if (destroys) return { type: "catalog", destroys };

  const kinds = doubtfulKinds(inventory);
  const resources = kinds.map(({ resource }) => resource);
  const actors = [
    ...actorsOn(kinds, inventory),
    ...installed.filter((one) => one.kinds.some((kind) => resources.includes(kind))),
  ];
  const unknown = operators.find(
    ({ id, basis }) => basis.type === "package" && !installed.some((one) => one.id === id && one.kinds.length > 0),
  );
  return (
    (kinds.length > 0 ? harmIn(kinds, actors, inventory) : undefined) ??
    (unknown ? { type: "package", operator: unknown.name, kind: unknown.kind } : unseenIn(kinds, actors, inventory))
  );
}

/** The kinds that are, or may turn out to be, the operators' own, and that the catalog does not vouch for. */
function doubtfulKinds({ kinds, catalogued }: Inventory): FoundKind[] {
  const vouched = catalogued.flatMap(({ harmless }) => harmless?.kinds ?? []);
  const isSpeltOut = (wildcard: string): boolean => kinds.some(({ crd }) => crd && wildcard === `*.${crd.group}`);
  return kinds.filter(
    ({ resource, role, unsure, external, crd }) =>
      !external && (role === "managed" || (unsure && !crd)) && !vouched.includes(resource) && !isSpeltOut(resource),
  );
}

/** The kinds' operators, and the workloads that share their work: often one makes an object and another finalizes it. */
function actorsOn(kinds: FoundKind[], { operators, manifests, releaseNamespace }: Inventory): Actor[] {
  const serving = operators.filter(
    ({ id, basis }) => basis.type !== "package" && kinds.some((kind) => kind.operators.includes(id)),
  );
  const others = manifests
    .filter((manifest) => isWorkload(manifest) && !serving.some((operator) => operator.manifest === manifest))
    .map((manifest) => ({ manifest, grants: grantsOf(manifest, manifests, releaseNamespace) }))
    .filter(({ grants }) =>
      kinds.some(
        ({ resource }) => holdOn(grants, resource) >= holds.updates || allows(named(grants), resource, "create"),
      ),
    );
  return [...serving, ...others].map(({ manifest, grants }) => ({
    name: manifest.metadata.name,
    grants,
    workloads: [manifest],
  }));
}

/** The most telling first, since only one is shown. */
function harmIn(kinds: FoundKind[], actors: Actor[], { manifests }: Inventory): Harm | undefined {
  const own = kinds.map(({ resource }) => resource);
  const inWorkloads = (look: (name: string, workload: Manifest) => Harm | undefined): Harm | undefined =>
    first(actors, ({ name, workloads }) => first(workloads, (workload) => look(name, workload)));
  return (
    storageDriverIn(manifests) ??
    first(actors, ({ name, grants }) => storeRightOf(name, grants)) ??
    fieldSignIn(kinds.map(({ resource, crd }) => ({ resource, schema: (crd && schemaOf(crd)) ?? {} }))) ??
    inWorkloads((name, workload) => settingOf(name, workload, manifests)) ??
    first(kinds, ({ resource, crd }): Harm | undefined =>
      namesData(crd?.kind ?? splitResource(resource).plural) ? { type: "kind-name", resource } : undefined,
    ) ??
    first(actors, ({ name, grants }) => indirectRightOf(name, grants, own)) ??
    inWorkloads(hostAccessOf) ??
    first(actors, ({ name, grants }) => recordsOf(name, grants, own))
  );
}

function unseenIn(kinds: FoundKind[], actors: Actor[], { manifests, releaseNamespace }: Inventory): Unseen | undefined {
  const ofKind = ({ resource, crd }: FoundKind): Unseen | undefined => {
    const schema = crd && schemaOf(crd);
    if (!schema) return { type: crd ? "no-schema" : "no-crd", resource };
    // Where the schema says nothing, the rules must: without a way out of the cluster, they show all that it can do.
    return first(isOpen(schema) ? actors : [], ({ name, grants }): Unseen | undefined => {
      const reaches = reachOf(grants);
      return reaches ? { type: "open-schema", resource, operator: name, reaches } : undefined;
    });
  };
  const ofActor = ({ name, grants, workloads }: Actor): Unseen | undefined => {
    const inChart = workloads.filter((workload) => manifests.includes(workload));
    const role = first(inChart, (workload) => unknownRoleOf(workload, manifests, releaseNamespace));
    return role || (inChart.length > 0 && grants.length === 0)
      ? { type: "unknown-role", operator: name, role }
      : undefined;
  };
  return first(kinds, ofKind) ?? first(actors, ofActor);
}

function first<T, R>(values: T[], look: (value: T) => R | undefined): R | undefined {
  for (const value of values) {
    const found = look(value);
    if (found) return found;
  }
  return undefined;
}
