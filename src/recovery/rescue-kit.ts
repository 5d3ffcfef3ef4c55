import { componentLabel, guardLabels, instanceLabel } from "../analysis/guard-labels.ts";
import type { FoundOperator, Inventory } from "../analysis/inventory.ts";
import { containersOf, isKind, listOf, type Manifest, podSpecOf } from "../analysis/manifests.ts";
import { accountOf, bindingsOf, type Grant, rbacGroup, roleOf } from "../analysis/rbac.ts";
import { groupBy, unique } from "../collections.ts";
import { watchFlag, watchVariable } from "../drain/watch-scope.ts";
import { exitCodes, Failure } from "../failure.ts";
import type { Labels, Workload } from "../kube/objects.ts";

/** Where the stuck objects are. */
export interface Site {
  namespaces: string[];
  terminating: string[];
  /** An operator that watches everything would also meet objects that are alive. */
  hasBystanders: boolean;
}

export interface Kit {
  objects: Manifest[];
  notes: string[];
}

export function cannotRescue(
  cause: string,
  remedy = "Install the operator again in another namespace, or as a last resort use --remove-finalizer.",
): Failure {
  return new Failure(`the rescue cannot work: ${cause}`, remedy, exitCodes.refused);
}

export function rescueLabels(scratch: string): Labels {
  return { ...guardLabels, [componentLabel]: "rescue", [instanceLabel]: scratch };
}

/** The operators' workloads and what they need, and no more, under fresh names. The inventory was rendered for the scratch namespace. */
export function kitFor(inventory: Inventory, operators: FoundOperator[], site: Site): Kit {
  const scratch = inventory.home;
  const notes: string[] = [];
  const inScratch = (manifest: Manifest): Manifest => ({
    ...manifest,
    source: undefined,
    metadata: { name: manifest.metadata.name, namespace: scratch, labels: manifest.metadata.labels },
  });
  const objects = operators.flatMap((operator) => {
    const workload = structuredClone(operator.manifest) as Workload;
    if (workload.spec && workload.kind !== "DaemonSet") workload.spec.replicas = 1;
    const confined = operator.watch === "namespace";
    const redirected =
      (confined || (site.hasBystanders && site.namespaces.length === 1)) &&
      redirect(workload, site.namespaces, confined);
    if (confined && !redirected)
      throw cannotRescue(
        `${operator.name} watches only the namespace that it runs in, and has no setting that points it at another`,
      );
    if (!redirected && site.hasBystanders)
      notes.push(
        `${operator.name} watches the whole cluster, and will also reconcile objects that are not being deleted`,
      );
    const account = accountOf(workload);
    const accounts = inventory.manifests.filter(
      (manifest) => isKind(manifest, "", "ServiceAccount") && manifest.metadata.name === account,
    );
    // An account's annotations can tie it to a cloud identity.
    const identity = {
      apiVersion: "v1",
      kind: "ServiceAccount",
      ...accounts[0],
      source: undefined,
      metadata: { name: account, namespace: scratch, annotations: accounts[0]?.metadata.annotations },
    };
    return [
      ...(account === "default" ? [] : [identity]),
      ...rbacFor(inventory, operator, site, notes),
      ...[...mountsOf(workload, inventory.manifests), workload].map(inScratch),
    ];
  });
  return {
    objects: [
      ...new Map(
        objects.map((object) => [`${object.kind} ${object.metadata.namespace} ${object.metadata.name}`, object]),
      ).values(),
    ],
    notes: unique(notes),
  };
}

/** Points the workload's watch settings at `namespaces`, and says whether it has any. */
function redirect(workload: Workload, namespaces: string[], confined: boolean): boolean {
  const value = namespaces.join(",");
  const variables = containersOf(workload).flatMap(({ env }) => listOf(env));
  const saysWatch = variables.filter(({ name }) => watchVariable.test(name));
  // Such as STRIMZI_NAMESPACE. The others tell an operator where it runs.
  const own = variables.filter(
    ({ name, valueFrom }) =>
      confined &&
      valueFrom?.fieldRef?.fieldPath === "metadata.namespace" &&
      /NAMESPACES?$/.test(name) &&
      !/POD|OPERATOR|LEADER|LEASE|ELECTION|SYSTEM|CONTROLLER|MY_|^NAMESPACE/.test(name),
  );
  let changed = false;
  for (const args of containersOf(workload).flatMap(({ args, command }) => [args ?? [], command ?? []])) {
    for (const [index, word] of args.entries()) {
      const flag = watchFlag.exec(String(word));
      if (!flag) continue;
      if (flag[1] === undefined) args[index + 1] = value;
      else args[index] = `${word.split("=")[0]}=${value}`;
      changed = true;
    }
  }
  const settings = saysWatch.length > 0 || changed || own.length !== 1 ? saysWatch : own;
  for (const variable of settings) Object.assign(variable, { value, valueFrom: undefined });
  return changed || settings.length > 0;
}

function rbacFor(
  { manifests, home: scratch }: Inventory,
  operator: FoundOperator,
  site: Site,
  notes: string[],
): Manifest[] {
  const placesOf = (namespace: string | undefined): string[] => {
    if (namespace && namespace !== scratch && namespace !== operator.namespace)
      return site.terminating.includes(namespace) ? [""] : [namespace];
    if (!namespace) return [""];
    // Nothing can be created in a terminating namespace, so only a ClusterRole reaches into it.
    return [
      scratch,
      ...(operator.boundIn ? site.namespaces.map((name) => (site.terminating.includes(name) ? "" : name)) : []),
    ];
  };
  const placed = operator.grants
    .filter(({ resources }) => resources.length > 0)
    .flatMap((grant) => unique(placesOf(grant.namespace)).map((place) => ({ place, grant })));
  if (placed.some(({ place, grant }) => !place && grant.namespace))
    notes.push(
      `${operator.name} gets its Role's rules in the whole cluster, because no Role can be made in a terminating namespace`,
    );
  const subjects = [{ kind: "ServiceAccount", name: accountOf(operator.manifest), namespace: scratch }];
  const rbac = (kind: string, place: string, name: string, body: object): Manifest => ({
    apiVersion: `${rbacGroup}/v1`,
    kind: place ? kind : `Cluster${kind}`,
    metadata: { name, namespace: place || undefined, labels: rescueLabels(scratch) },
    ...body,
  });
  const name = `${scratch}-${operator.id}`;
  const asRule = ({ namespace: _, ...rule }: Grant): object => rule;
  const builtIn = bindingsOf(operator.manifest, manifests, scratch).filter(
    (binding) =>
      binding.kind === "ClusterRoleBinding" &&
      binding.roleRef?.name?.startsWith("system:") &&
      !roleOf(binding, manifests, scratch),
  );
  return [
    ...[...groupBy(placed, ({ place }) => place)].flatMap(([place, members]) => [
      rbac("Role", place, name, { rules: members.map(({ grant }) => asRule(grant)) }),
      rbac("RoleBinding", place, name, { subjects, roleRef: { kind: place ? "Role" : "ClusterRole", name } }),
    ]),
    ...builtIn.map(({ roleRef }, index) => rbac("RoleBinding", "", `${name}-${index}`, { subjects, roleRef })),
  ];
}

/** The ConfigMaps and Secrets without which the pod would not start. */
function mountsOf(workload: Workload, manifests: Manifest[]): Manifest[] {
  const wanted: { kind: string; name: string; optional?: boolean }[] = [];
  const visit = (value: unknown): void => {
    for (const [key, inner] of typeof value === "object" && value !== null ? Object.entries(value) : []) {
      if (key === "persistentVolumeClaim")
        throw cannotRescue(`${workload.metadata.name} needs a PersistentVolumeClaim`);
      const kind = /^configMap((Key)?Ref)?$/.test(key)
        ? "ConfigMap"
        : /^secret((Key)?Ref)?$/.test(key)
          ? "Secret"
          : undefined;
      if (kind && inner) wanted.push({ kind, name: inner.name ?? inner.secretName, optional: inner.optional });
      else if (key === "imagePullSecrets")
        wanted.push(...listOf<{ name: string }>(inner).map(({ name }) => ({ kind: "Secret", name, optional: true })));
      else visit(inner);
    }
  };
  visit(podSpecOf(workload));
  return wanted.flatMap(({ kind, name, optional }) => {
    const found = manifests.find((manifest) => isKind(manifest, "", kind) && manifest.metadata.name === name);
    if (found || optional || name === "kube-root-ca.crt") return found ?? [];
    throw cannotRescue(
      `${workload.metadata.name} needs the ${kind} ${name}, which the chart does not render`,
      "Switch off what needs it, such as the webhook, with -f or --set.",
    );
  });
}
