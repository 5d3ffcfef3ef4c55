import { existsSync } from "node:fs";
import { join } from "node:path";
import { groupBy, unique } from "../../collections.ts";
import { chartFile } from "../../commands/inject/library/dependency.ts";
import type { Injection } from "../../commands/inject/plan.ts";
import { schemaFile } from "../../commands/inject/schema/schema-entry.ts";
import { valuesFile } from "../../commands/inject/values/values-block.ts";
import { describeScope, howToSettle } from "../../detect/messages.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { isGuardObject } from "../../guard/names.ts";
import { guardedCarriers } from "../../guard/namespace-guard/carrier-policy.ts";
import { namespaceGuardOf } from "../../guard/namespace-guard/namespace-guard.ts";
import { containersOf, type Manifest, podSpecOf } from "../../model/manifest.ts";
import { subchartOf } from "../../model/manifest-source.ts";
import type { PolicyRule } from "../../model/rbac.ts";
import { isStandIn } from "../../olm/resources.ts";
import { count, shellWord } from "../../text.ts";

export function describeInjection(injection: Injection): string[] {
  const guard = injection.rendered.filter((manifest) => isGuardObject(manifest) && subchartOf(manifest) === "");
  return [
    ...describeKinds(injection),
    "",
    ...describeImage(injection, guard),
    ...describeRights(injection, guard),
    describeHome(injection),
    ...(injection.facts.defaultOff ? ["The guard is off until a user sets finalizerGuard.enabled=true."] : []),
    "",
  ];
}

function describeKinds({ inventory, values }: Injection): string[] {
  const unsure = inventory.kinds.filter((kind) => kind.unsure);
  const sure = kindsToDrain(inventory).filter((kind) => !kind.unsure);
  const heading = inventory.partial ? "Kinds whose operator is not in this chart:" : "Kinds of custom resources:";
  return [
    ...inventory.operators.map(
      ({ kind, name, watch }) =>
        `Operator: ${kind} ${name}, which watches ${watch === "cluster" ? "the cluster" : "only some namespaces"}`,
    ),
    ...(sure.length > 0 ? [heading] : []),
    ...sure.map(({ resource, excluded }) => `  ${resource}${excluded ? " (excluded)" : ""}`),
    ...(unsure.length > 0
      ? [
          "The operator might not manage these kinds, so only the release's own objects are deleted. To decide, write in .finalizer-guard.yaml:",
        ]
      : []),
    ...unsure.map((kind) => `  ${howToSettle(kind)}`),
    "",
    ...describeScope(values.scope ?? "release", inventory),
    ...(values.namespaceGuard
      ? [
          `The namespace guard covers ${count(namespaceGuardOf(inventory).kinds.filter(({ paramKind }) => paramKind).length, "kind")}: the namespaced ones whose CRD is in the chart.`,
          ...guardedCarriers(inventory).map((resource) => `  and the operator's finalizers on ${resource}`),
        ]
      : []),
  ];
}

function describeImage({ facts }: Injection, guard: Manifest[]): string[] {
  const [image] = guard.flatMap(containersOf).map((container) => container.image);
  const registries = facts.follows.registry?.map(({ value }) => value) ?? [];
  return [
    `The guard is a pre-delete hook. Image: ${image}, which is first pulled at uninstall.`,
    registries.length > 0
      ? `  It comes from the mirror that a user names in ${registries.join(" or ")}.`
      : "  inject found no value of the chart that names a registry mirror. To pull from one, set finalizerGuard.image.registry or global.imageRegistry.",
  ];
}

function describeRights({ facts }: Injection, guard: Manifest[]): string[] {
  const roles = guard.filter(({ kind }) => kind.endsWith("Role"));
  const job = guard.find(({ kind }) => kind === "Job");
  if (roles.length === 0)
    return [`Rights: none are granted. The hook runs as ServiceAccount ${job && podSpecOf(job).serviceAccountName}.`];
  const switches = facts.follows.rbac?.map((path) => `${path}=false`).join(" or ") || "the chart's own RBAC off";
  const without =
    facts.operators.length > 0 ? "runs as the operator's account" : "needs finalizerGuard.rbac.serviceAccountName";
  return [
    "Rights, while the hook runs:",
    ...describeRoles(roles),
    ...(facts.follows.rbac ? [`  With ${switches}, no rights are granted, and the hook ${without}.`] : []),
  ];
}

/** Each right once, in the widest place where it holds. */
function describeRoles(roles: Manifest[]): string[] {
  const grants = roles.flatMap((role) =>
    (role as Manifest & { rules: Required<PolicyRule>[] }).rules.flatMap(
      ({ apiGroups: [group], resources, resourceNames, verbs }) =>
        // Giving up its own binding is no right over anything of the chart's.
        (resourceNames?.[0] === role.metadata.name ? [] : resources).map((plural) => ({
          verbs: verbs.join(", "),
          what: `${resourceNames ? "the release's own " : ""}${plural}${group ? `.${group}` : ""}`,
          everywhere: role.kind === "ClusterRole",
        })),
    ),
  );
  const widest = grants.filter(
    ({ verbs, what, everywhere }) =>
      everywhere || !grants.some((other) => other.everywhere && other.verbs === verbs && other.what === what),
  );
  const headed = groupBy(
    widest,
    ({ verbs, everywhere }) => `${verbs} in ${everywhere ? "the whole cluster" : "some namespaces"}`,
  );
  return [...headed]
    .sort(([one], [other]) => Number(other.startsWith("delete")) - Number(one.startsWith("delete")))
    .map(([head, members]) => `  ${head}: ${unique(members.map(({ what }) => what)).join(", ")}`);
}

function describeHome({ inventory }: Injection): string {
  const operator = inventory.operators.find((found) => !isStandIn(found));
  return operator
    ? `The hook takes its namespace, labels, pull secrets, priority class, node selector and tolerations from ${operator.kind} ${operator.name}.`
    : "The chart has no operator workload from which to copy a namespace override, priority class or tolerations. The hook uses the values commonLabels and imagePullSecrets; set the rest under finalizerGuard.";
}

/** What is left for the chart's maintainer to do. */
export function nextSteps({ proposals, facts, inner, schemaIsClosed }: Injection, folder: string): string[] {
  const changes = (name: string): boolean => proposals.some(({ file }) => file === name);
  return [
    ...(changes(chartFile)
      ? [`The chart's dependencies changed. Run: helm dependency update ${shellWord(folder)}`]
      : []),
    ...(changes(valuesFile) && existsSync(join(folder, "README.md.gotmpl"))
      ? ["The chart's values changed. Run helm-docs to renew its README."]
      : []),
    ...(schemaIsClosed
      ? [
          `warning: ${schemaFile} refuses every finalizerGuard value that it does not name. Allow additional properties there.`,
        ]
      : []),
    ...(facts.defaultOff && inner.length > 0
      ? ["warning: this guard replaces the subcharts' guards, so the subcharts are unguarded too while it is off."]
      : []),
  ];
}
