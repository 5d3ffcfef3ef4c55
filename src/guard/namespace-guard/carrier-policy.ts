import { unique } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { isClusterScopedBuiltIn } from "../../detect/kinds/carriers.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { domainOf } from "../../model/finalizer.ts";
import { policyName } from "../names.ts";
import {
  cel,
  deletesOf,
  howToLift,
  type KindPolicy,
  lifeSupport,
  namespaceController,
  variablesOf,
} from "./policy-parts.ts";

const key = "carriers";
const garbageCollector = "system:serviceaccount:kube-system:generic-garbage-collector";

export function guardedCarriers({ carriers, kinds }: Inventory): string[] {
  const excluded = kinds.filter(({ reason }) => reason.type === "excluded").map(({ resource }) => resource);
  return carriers
    .map(({ resource }) => resource)
    .filter((resource) => !isClusterScopedBuiltIn(resource) && !excluded.includes(resource));
}

/** What the policy for carriers waits for, if there is one. `finalizers` is a regular expression. */
export function awaitedCarriers(inventory: Inventory): { carriers: string[]; finalizers: string } | undefined {
  const [carriers, patterns] = [guardedCarriers(inventory), finalizerPatterns(inventory)];
  return carriers.length > 0 && patterns.length > 0 ? { carriers, finalizers: patterns.join("|") } : undefined;
}

/**
 * One policy for all carriers. It holds none of `ownKinds`, whose policies hold the carriers.
 *
 * It has no `paramKind`: once the last binding for a built-in one is deleted, the API server's cache of that kind
 * freezes until it restarts, for everyone's policies (kubernetes/kubernetes#130887). Instead it reads what the
 * namespace controller wrote into the namespace's conditions after its previous pass.
 */
export function carrierPolicy(
  { carriers, finalizers }: { carriers: string[]; finalizers: string },
  ownKinds: string[],
  subscribed: boolean,
): KindPolicy {
  const variables = {
    carriers: cel(carriers),
    order: cel(lifeSupport),
    kind: 'request.resource.resource + (request.resource.group == "" ? "" : "." + request.resource.group)',
    said: 'has(namespaceObject.status.conditions) ? namespaceObject.status.conditions.map(c, c.message).join(", ") : ""',
    finalizer: `variables.said.find(${cel(` (${finalizers}) in [0-9]`)})`,
    bearers: 'variables.carriers.filter(k, variables.finalizer != "" && variables.said.matches(" " + k + "[.]? has "))',
    // The finalizers of a kind are not counted while a guard holds it. No one else's denial is waited for.
    denied: `variables.said.findAll('[^ ]+ "[^"]*" is forbidden: [^ ]+ [^ ]+-finalizer-guard-[^ ]+').filter(d, d.split(" ")[0] in variables.carriers)`,
    // Nothing is known before the first pass, nor after one that ended early to wait for pods.
    awaited: `variables.carriers.filter(k, variables.said == "" || variables.said.contains(" pods. has ") || k in variables.bearers || variables.denied.exists(d, d.startsWith(k + " ")))`,
  };
  // Two guards that each hold the other's carriers both fall back on the order that they share.
  const heldByAnother = `variables.denied.exists(d, d.endsWith("${policyName("", key)}'") && !d.contains(variables.guard))`;
  const allowed = [
    "!has(namespaceObject.metadata.deletionTimestamp)",
    `request.userInfo.username == ${cel(garbageCollector)} && !(${runsOperator(subscribed)})`,
    // Where the operator neither runs nor has Roles, a finalizer can miss only its settings and credentials.
    '!(request.namespace in variables.homes || variables.kind in ["configmaps", "secrets"])',
    // A collection's deletion ends at the first denial, so a carrier never holds another object of its own kind.
    `!variables.awaited.exists(k, variables.order.indexOf(k) < variables.order.indexOf(variables.kind) || !(variables.kind in variables.carriers || ${heldByAnother}))`,
  ];
  const cause = `(size(variables.bearers) > 0 ? "one of the " + variables.bearers.join(" or ") + " still has the finalizer " + variables.finalizer.split(" ")[1] : variables.awaited.join(" and ") + " go first")`;
  const controllers = cel([...namespaceController, garbageCollector]);
  return {
    resource: key,
    variables: variablesOf(variables),
    excludeResourceRules: deletesOf(ownKinds),
    spec: {
      matchConditions: [{ name: "controllers", expression: `request.userInfo.username in ${controllers}` }],
      validations: [{ expression: allowed.join(" || "), messageExpression: `${cause} + ${howToLift}` }],
    },
  };
}

/** As `finalizerTest` tells them: in the domain of the operator's kinds, or with a known prefix. */
function finalizerPatterns(inventory: Inventory): string[] {
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const managed = kindsToDrain(inventory).filter(({ role, unsure }) => role === "managed" && !unsure);
  return unique([
    ...managed.map(({ resource }) => `([^ /]+\\.)?${literal(domainOf(resource))}(/[^ ]*)?`),
    ...inventory.carriers.flatMap(({ finalizers = [] }) => finalizers.map((prefix) => `${literal(prefix)}[^ ]*`)),
  ]);
}

/**
 * The operator's workload goes with the carriers of its kind, so its ReplicaSet or its pods are kept from the garbage
 * collector. No others are, since a finalizer may wait for those.
 */
function runsOperator(subscribed: boolean): string {
  const owned = `variables.kind in ["replicasets.apps", "pods"] && oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.apiVersion == "apps/v1" && o.name in variables.operators)`;
  // No chart knows the name of a Deployment that OLM makes.
  const ofOlm = 'oldObject.?spec.?template.?metadata.?annotations[?"olm.targetNamespaces"].hasValue()';
  return subscribed ? `${owned} || ${ofOlm}` : owned;
}
