import { unique } from "../collections.ts";
import type { ReadFailure, Unread } from "../kube/read-failure.ts";
import { type Condition, displayName, type NameWithFinalizers, type ObjectName } from "../model/kube-object.ts";
import type { Owner } from "../model/owner.ts";
import type { CommandWord } from "../printed-commands.ts";
import { count, indent, oneLine } from "../text.ts";
import type { Evidence } from "./evidence.ts";
import { kubectlOn } from "./kubectl.ts";
import type { TerminatingNamespace } from "./namespace-wait.ts";
import { mostReported, type StuckReport } from "./stuck-report.ts";
import type { DeadWebhook } from "./webhooks.ts";

export function describeOwner(owner: Owner): string {
  switch (owner.deployer) {
    case "helm":
      return `Helm release ${owner.namespace}/${owner.name}`;
    case "argocd":
      return `Argo CD application ${owner.application}`;
    case "flux":
      return `Flux ${owner.controller === "helm" ? "HelmRelease" : "Kustomization"} ${owner.namespace}/${owner.name}`;
  }
}

export function describeItem(item: NameWithFinalizers): string {
  return displayName(item) + (item.finalizers?.length ? ` (finalizer ${oneLine(item.finalizers.join(", "))})` : "");
}

export function firstLines<T>(values: T[], describe: (value: T) => string): string[] {
  const more = values.length - mostReported;
  return [...values.slice(0, mostReported).map(describe), ...(more > 0 ? [`... and ${more} more`] : [])];
}

export function describeEvidence(evidence: Evidence): string {
  switch (evidence.type) {
    case "condition": {
      const { condition } = evidence;
      return `condition ${oneLine(String(condition.type))}=${condition.status} ${explain(condition)}`.trim();
    }
    case "event":
      return `event ${explain(evidence.event)}`;
    case "no-pod":
      return "it has no pod";
    case "no-operator":
      return "its operator is gone: no workload has the rights to run its finalizer";
    case "operator-unseen":
      return "its operator is not part of this release and was not found. Its finalizer runs only while that operator does";
    case "unscheduled":
      return `pod ${evidence.pod}: ${explain(evidence.condition)}`;
    case "container": {
      const { pod, container, state, restarts } = evidence;
      return `pod ${pod}: container ${container}: ${state ? explain(state) : "running"} (${restarts} restarts)`;
    }
    case "dead-webhook":
      return describeDeadWebhook(evidence.dead);
    case "recreated":
      return `it keeps coming back, created by ${evidence.creator ?? "an unknown client"}`;
    case "delete-refused":
      return `the delete was refused: ${evidence.message}`;
    case "request-failed":
      return `the last request failed: ${evidence.message}`;
    case "quoted":
      return evidence.message;
    case "unreadable":
      return `could not read ${evidence.what === "webhooks" ? "the" : "its"} ${evidence.what}: ${oneLine(evidence.message, 160)}`;
  }
}

function explain({ reason, message }: Condition): string {
  return oneLine([reason, message].filter(Boolean).join(": "));
}

function withEvidence(line: string, evidence: Evidence[]): string[] {
  return [line, ...evidence.map(describeEvidence).map(indent)];
}

export function describeDeadWebhook({ configuration, webhook, service }: DeadWebhook): string {
  return `webhook ${webhook.name} of ${configuration} has no ready pod behind Service ${service.namespace}/${service.name}`;
}

export function describeStuckObject(object: NameWithFinalizers, evidence: Evidence[]): string[] {
  return withEvidence(`${describeItem(object)} is still there`, evidence);
}

export function describeReport({ objects, total, untouched, operators, webhooks }: StuckReport): string[] {
  return [
    ...objects.flatMap(({ item, evidence }) => describeStuckObject(item, evidence)),
    ...(total > objects.length ? [`... and ${total - objects.length} more`] : []),
    ...(untouched > 0 ? [`${count(untouched, "object")} not deleted yet, waiting for those above`] : []),
    ...operators.flatMap(({ operator, state, evidence }) =>
      withEvidence(`operator ${displayName(operator)} is ${state}`, evidence),
    ),
    ...webhooks.map(describeEvidence),
  ];
}

export function describeOperatorRepair(operator: ObjectName): string {
  return `repair the operator: ${kubectlOn("describe", operator.kind.toLowerCase(), operator)}`;
}

export function describeOperatorStart(operator: ObjectName, ...flags: CommandWord[]): string {
  return `start the operator: ${kubectlOn("scale --replicas=1", operator.kind.toLowerCase(), operator, ...flags)}`;
}

export function describeTerminating({ name, conditions }: TerminatingNamespace): string[] {
  return withEvidence(`Namespace ${name} is still terminating`, conditions);
}

export function describeUnread(what: Unread): string {
  switch (what.type) {
    case "resource":
      return what.resource;
    case "cluster-wide":
      return `${what.resource} of the cluster`;
    case "api":
      return `the API ${what.apiVersion}`;
    case "namespace":
      return "the namespace";
    case "webhooks":
      return "webhooks";
    case "releases":
      return "Helm releases";
  }
}

export function describeReadFailures(failures: ReadFailure[]): string[] {
  const denied = unique(failures.filter(({ forbidden }) => forbidden).map(({ what }) => describeUnread(what))).sort();
  const more = denied.length > 8 ? ` and ${denied.length - 8} more` : "";
  return [
    ...(denied.length > 0 ? [`could not see, for lack of permission: ${denied.slice(0, 8).join(", ")}${more}`] : []),
    ...failures
      .filter(({ forbidden }) => !forbidden)
      .map(({ what, message }) => `could not see ${describeUnread(what)}: ${message}`),
  ];
}
