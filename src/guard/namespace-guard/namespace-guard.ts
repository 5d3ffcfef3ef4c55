import type { Inventory } from "../../detect/inventory.ts";
import { laterKinds } from "../../detect/order/kind-order.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { domainOf } from "../../model/finalizer.ts";
import { isStandIn } from "../../olm/resources.ts";
import { awaitedCarriers, carrierPolicy } from "./carrier-policy.ts";
import {
  cel,
  deletesOf,
  howToLift,
  type KindPolicy,
  lifeSupport,
  namespaceController,
  variablesOf,
} from "./policy-parts.ts";

/** The policies, in what they share and what they do not. */
export interface NamespaceGuard {
  shared: { matchConstraints: object; [field: string]: unknown };
  kinds: KindPolicy[];
}

/**
 * While an object of a policy's kind has a finalizer, the namespace controller may not delete what that finalizer
 * needs. It retries by itself, so the objects go first, in order, and then the rest.
 */
export function namespaceGuardOf(inventory: Inventory): NamespaceGuard {
  const own = kindsToDrain(inventory).filter(({ crd }) => crd?.namespaced !== false);
  const resources = own.map(({ resource }) => resource);
  const later = laterKinds(inventory);
  const kinds = own.flatMap(({ resource, role, unsure, crd }) => {
    if (role !== "managed" || unsure || !crd?.storedVersion) return [];
    const earlier = resources.filter((other) => later.get(other)?.includes(resource));
    const variables = { later: cel(later.get(resource) ?? []), domain: cel(domainOf(crd.group)) };
    const paramKind = { apiVersion: `${crd.group}/${crd.storedVersion}`, kind: crd.kind };
    // A policy is evaluated once for each object of its kind, so what is exempt must not even match.
    return [
      {
        resource,
        paramKind,
        excludeResourceRules: deletesOf([resource, ...earlier]),
        variables: variablesOf(variables),
      },
    ];
  });
  const awaited = awaitedCarriers(inventory);
  const forCarriers = awaited ? [carrierPolicy(awaited, resources, inventory.operators.some(isStandIn))] : [];
  return { shared: sharedSpec(resources), kinds: [...kinds, ...forCarriers] };
}

/** What the library makes the same policies from. It puts a chart's facts in the places that start with `@`. */
export function policyParts(): object {
  const places = { carriers: ["@carriers"], finalizers: "@finalizers" };
  const { matchConstraints: _, ...shared } = sharedSpec(["@kinds"]);
  return {
    lifeSupport,
    shared,
    carriers: carrierPolicy(places, [], false),
    subscribedCarriers: carrierPolicy(places, [], true),
  };
}

function sharedSpec(resources: string[]): NamespaceGuard["shared"] {
  const resource = 'request.resource.resource + "." + request.resource.group';
  const names = (from: string, to: string): string =>
    `(has(${from}.metadata.labels) && ${from}.metadata.labels.exists(key, key.contains(variables.domain) && ${from}.metadata.labels[key] == ${to}.metadata.name))`;
  const allowed = [
    `!has(params.metadata.finalizers) || params.metadata.finalizers.all(name, name in ${cel(["foregroundDeletion", "orphan"])})`,
    // Of the operator's other kinds these wait: later ones, objects with no finalizer, and the one that a label names.
    `(${resource} in ${cel(resources)} && !(${resource} in variables.later) && has(oldObject.metadata.finalizers) && (!${names("params", "oldObject")} || ${names("oldObject", "params")}))`,
  ];
  return {
    failurePolicy: "Ignore",
    matchConstraints: { resourceRules: deletesOf([...lifeSupport, ...resources]) },
    matchConditions: [
      { name: "namespace-controller", expression: `request.userInfo.username in ${cel(namespaceController)}` },
    ],
    validations: [
      {
        expression: allowed.join(" || "),
        messageExpression: `string(params.kind) + " " + string(params.metadata.name) + " still has the finalizer " + string(params.metadata.finalizers[0]) + ${howToLift}`,
      },
    ],
  };
}
