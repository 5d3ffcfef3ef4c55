import { parseLoosely } from "../helm/parse-manifests.ts";
import { splitResource } from "../model/kube-object.ts";
import { listOf } from "../model/manifest.ts";
import type { Carrier, Plan, PlannedKind } from "../model/plan.ts";
import type { HookRules } from "./hook-rules.ts";
import type { GuardValues } from "./values.ts";

// The same in every guard, so that the guards of several subcharts interleave.
export const usualFirstWeight = -100_000;

/** A planned kind, without what is usual: the role `managed`, all operators, and its own group in other kinds' names. */
export interface KindFacts extends Partial<Omit<PlannedKind, "resource">> {
  kind?: string;
  clusterScoped?: boolean;
  /** All kinds that wait for it, if those are not just the ones that it names. */
  later?: string[];
  /** That of its finalizers and labels, if it is not the end of its group. */
  domain?: string;
}

/** How the library finds an operator among what its file renders. */
export interface OperatorLocation {
  id: string;
  file: string;
  clusterWide: boolean;
  container?: string;
  /** Other workloads share its file, so only its container or its place tells it. */
  shared?: boolean;
  place?: number;
  of?: number;
  /** All Subscriptions and ClusterExtensions in the file are meant. */
  subscription?: boolean;
}

/** Paths of the chart's own values. */
export interface Follows {
  /** The first that is set to something else than `unless` names the mirror. */
  registry?: { value: string; unless?: string }[];
  /** If one is false, or no role or binding is rendered, the chart makes no RBAC. Absent if it never makes any. */
  rbac?: string[];
}

/** What a chart's template tells the library. It holds no rendered name, so it is the same for any release. */
export interface Facts {
  format: number;
  kinds: Record<string, KindFacts>;
  carriers: Carrier[];
  /** The carriers that are only guessed. */
  possibleCarriers: string[];
  rights: HookRules;
  unlisted: string[];
  /** File names by their folder. Without a required one the chart must not render. */
  templates: Record<"required" | "optional", Record<string, string[]>>;
  operators: OperatorLocation[];
  /** The workloads that are no operators, each as its file and its first container. */
  otherWorkloads: string[];
  /** The subcharts whose guards this one replaces, each with the scope that it had. */
  subcharts: Record<string, string>;
  /** The folders of the subcharts that rendered nothing. */
  dormant: string[];
  /** Below that of the chart's own pre-delete hooks, if the usual one is not. */
  firstWeight?: number;
  follows: Follows;
  /** For the one policy that covers the carriers. */
  namespaceGuard?: { carriers: string[]; finalizers: string };
  /** Where values.yaml differs from the library's defaults. */
  defaults: GuardValues;
  /** The nulls among those. */
  unset?: object;
  /** The guard is off on purpose, until the chart's users switch it on. */
  defaultOff?: boolean;
}

/** What a guard's template has decided, in either format. */
export interface GuardChoices {
  plan: Pick<Plan, "kinds" | "carriers">;
  defaults?: unknown;
}

/** The YAML in a template of this format. Someone may have edited it, so nothing in it is sure. */
export function readFacts(template: string | undefined): Partial<Facts> | undefined {
  const yaml = /\(list \. `([^`]*)`/.exec(template ?? "")?.[1];
  return yaml === undefined ? undefined : Object(parseLoosely(yaml));
}

/** `template` is hook.yaml, or the _chart.tpl of format 1. */
export function choicesIn(template: string): GuardChoices | undefined {
  const facts = readFacts(template);
  if (!facts) {
    const released = parseLoosely(
      template.replace(/\{\{-?\s*\/\*[\s\S]*?\*\/\s*-?\}\}|^\{\{.*$/gm, ""),
    ) as GuardChoices;
    return Array.isArray(released?.plan?.kinds) ? released : undefined;
  }
  const operators = listOf(facts.operators).map(({ id }) => id);
  const kinds = Object.entries(facts.kinds ?? {}).map(([resource, written]): PlannedKind => {
    const { kind: _kind, clusterScoped: _scoped, later: _later, domain: _domain, ...planned } = written ?? {};
    for (const key of ["before", "refersTo", "namedAfter"] as const)
      if (planned[key]) planned[key] = listOf(planned[key]).map((name) => inGroupOf(resource, name));
    return { resource, role: "managed", operators, ...planned };
  });
  const guessed = listOf(facts.possibleCarriers).map((resource) => ({ resource, guessed: true }));
  return {
    plan: {
      kinds: kinds.sort((one, other) => (one.resource < other.resource ? -1 : 1)),
      carriers: [...listOf(facts.carriers), ...guessed],
    },
    defaults: facts.defaults,
  };
}

function inGroupOf(resource: string, name: string): string {
  return String(name).includes(".") ? name : `${name}.${splitResource(resource).group}`;
}
