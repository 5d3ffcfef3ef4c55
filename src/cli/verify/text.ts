import { configFile } from "../../chart/config.ts";
import { unique } from "../../collections.ts";
import { doctorCommand } from "../../commands/rescue/next-commands.ts";
import type { Remains } from "../../commands/verify/clean-up/clean-up.ts";
import type { Learnt } from "../../commands/verify/learn/learn.ts";
import type { VerifyEvent } from "../../commands/verify/trial.ts";
import { describeItem, describeReadFailures, firstLines } from "../../diagnose/messages.ts";
import { displayName } from "../../model/kube-object.ts";
import { count, indent, inWords } from "../../text.ts";

export function describeEvent(event: Exclude<VerifyEvent, { type: "waiting" }>): string {
  switch (event.type) {
    case "earlier-run":
      return "The namespace of an earlier verify is still there. Checking whether that run has ended.";
    case "killed-run":
      return "That run was killed, so this one first removes what it left.";
    case "installing":
      return `Installing the chart into namespace ${event.namespace}.`;
    case "awaiting-operator":
      return "Waiting for the operator to start and to set its finalizers.";
    case "samples":
      return `Creating ${count(event.amount, "sample")}.`;
    case "taken-on":
      return event.objects.length === 0
        ? "No object got a finalizer."
        : `${count(event.objects.length, "object")} got a finalizer: ${inWords(unique(event.objects.flatMap(({ finalizers }) => finalizers)))}.`;
    case "uninstalling":
      return "Running a plain helm uninstall.";
    case "experiment":
      return `Deleting ${event.kind} ${event.without.length > 0 ? `after ${event.without.join(", ")}` : "first"}: it ${event.finished ? "finishes" : "hangs"}.`;
    case "cleaning-up":
      return "Removing everything that verify created.";
    case "rescuing":
      return `Starting a copy of the operator, to run the finalizers of ${count(event.objects.length, "object")}.`;
    case "finalizer-removed":
      return `Took the finalizer ${event.finalizer} off ${inWords(event.objects.map(displayName))}. It did not run, so what it cleans up outside the cluster may remain.`;
  }
}

export function isClean({ objects, readFailures }: Remains): boolean {
  return objects.length + readFailures.length === 0;
}

export function describeRemains({ objects, strangers, readFailures }: Remains): string[] {
  return [
    "verify could not remove everything that it created:",
    ...[...firstLines(objects, describeItem), ...describeReadFailures(readFailures)].map(indent),
    strangers.length > 0
      ? `A CRD stays while it has someone else's objects: ${inWords(strangers.map(displayName))}.`
      : `See why: ${doctorCommand(undefined)}`,
  ];
}

export function describeLearnt(learnt: Learnt, inject: string): string[] {
  const { kinds, carriers, order, scope, contradicted, neverFinished, edit } = learnt;
  return [
    ...kinds.map((kind) => `The operator puts its finalizer on ${kind}, so that kind is one that it manages.`),
    ...carriers.map(({ resource, finalizers }) => `The operator puts ${finalizers.join(", ")} on ${resource}.`),
    ...order.map(([first, then]) => `${first} must be gone before ${then} is deleted.`),
    ...(scope ? [`With these kinds the default scope would be wider, so the file now says scope: ${scope}.`] : []),
    ...(carriers.some(({ resource }) => resource === "secrets")
      ? ["warning: with secrets among the carriers, the hook may read Secrets. Take that entry out if it must not."]
      : []),
    ...contradicted.map(
      ([first, then]) =>
        `warning: ${first} had to go before ${then}, but with that the order would run in a circle. It was not written.`,
    ),
    ...neverFinished.map(
      (kind) =>
        `warning: the finalizers of ${kind} finished in no order that was tried. If they are only slow, raise --settle.`,
    ),
    edit
      ? `${configFile} is updated. The uninstall was not tried. Update the guard with this command, and then run verify again: ${inject}`
      : `Nothing new was learnt, and ${configFile} is unchanged. The uninstall was not tried.`,
  ];
}
