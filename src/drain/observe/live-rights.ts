import { groupBy, mapParallel } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import { endpoint, pathOf } from "../../kube/paths.ts";
import { type KubeObject, type RoleBinding, splitResource } from "../../model/kube-object.ts";
import { listOf } from "../../model/manifest.ts";
import type { Plan } from "../../model/plan.ts";
import { normalRule, type PolicyRule, rbacGroup } from "../../model/rbac.ts";
import { recordedAs } from "../../model/record.ts";
import type { LiveGrant } from "../decide/peers/second-installs.ts";
import { listIfAllowed } from "./optional-list.ts";

export interface LiveRights {
  grants: LiveGrant[];
  /** Some roles or bindings could not be read. */
  partial: boolean;
}

const accountPrefix = "system:serviceaccount";

/** The rules in the cluster that touch the API groups of the plan's kinds. */
export async function readRights(client: Client, { kinds, visible, record }: Plan): Promise<LiveRights> {
  const groups = ["*", ...kinds.map(({ resource }) => splitResource(resource).group)];
  let partial = false;
  const listAll = async <T extends KubeObject, R>(
    kind: string,
    read: (object: T, released: boolean) => R[],
  ): Promise<R[]> => {
    const endpointOfKind = endpoint(`${rbacGroup}/v1`, `${kind.toLowerCase()}s`);
    const reduce = (object: T): R[] =>
      read(object, recordedAs(record, rbacGroup, { ...object.metadata, kind }) === "deleted");
    const places = kind.startsWith("Cluster") ? [undefined] : (visible ?? [undefined]);
    const lists = await mapParallel(places, 4, (namespace) =>
      listIfAllowed(client, pathOf(endpointOfKind, namespace), reduce),
    );
    partial ||= lists.includes(undefined);
    return lists.flatMap((list) => list?.flat() ?? []);
  };
  const ofBoth = async <T extends KubeObject, R>(
    kind: string,
    read: (object: T, released: boolean) => R[],
  ): Promise<R[]> => (await Promise.all([listAll(kind, read), listAll(`Cluster${kind}`, read)])).flat();

  const rules = await ofBoth("Role", ({ metadata, rules }: KubeObject & { rules?: PolicyRule[] }, released) =>
    listOf(rules)
      .filter(({ apiGroups }) => apiGroups?.some((group) => groups.includes(group)))
      .map((rule) => ({ role: `${metadata.namespace ?? ""}/${metadata.name}`, rule: normalRule(rule), released })),
  );
  const byRole = groupBy(rules, ({ role }) => role);
  const grants = await ofBoth("RoleBinding", ({ metadata: { namespace }, roleRef, subjects }: RoleBinding, released) =>
    (byRole.get(`${roleRef?.kind === "Role" ? namespace : ""}/${roleRef?.name}`) ?? []).map((found) => ({
      ...found.rule,
      namespace,
      released: released || found.released,
      general: /^\/(admin|edit|view)$/.test(found.role),
      subjects: listOf(subjects).map(({ kind, name = "", namespace: home = namespace }) =>
        kind === "ServiceAccount" ? `${accountPrefix}:${home}:${name}` : name,
      ),
    })),
  );
  return { grants, partial };
}

export function grantsTo({ grants }: LiveRights, namespace: string, account: string): LiveGrant[] {
  const names = [`${accountPrefix}:${namespace}:${account}`, `${accountPrefix}s:${namespace}`];
  return grants.filter(({ subjects }) => subjects.some((subject) => names.includes(subject)));
}

/** The namespaces whose accounts have any of these rights. */
export function homesOf({ grants }: LiveRights): string[] {
  return grants.flatMap(({ subjects }) =>
    subjects.flatMap((subject) => /^system:serviceaccounts?:([^:]+)/.exec(subject)?.[1] ?? []),
  );
}
