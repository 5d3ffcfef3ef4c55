import type { RemovedEarlier } from "../../../drain/observe/observer.ts";
import { storedChoices } from "../../../guard/stored-choices.ts";
import { goesWithOwner } from "../namespace/owned-releases.ts";
import type { UninstallOptions } from "../steps.ts";
import { kindsServedBy, type Member } from "./member.ts";

/** The namespace that `--all` empties, unless a flag or this release's values say that it may delete only its own. */
export function emptiedFor({ target }: Member, { all, namespace, policy }: UninstallOptions): string | undefined {
  const { policies, faults } = storedChoices(target.guards, target.stored);
  const narrowed = policy.scope
    ? policy.scope === "release"
    : faults.length > 0 || policies.some(({ scope }) => scope === "release");
  return all && !narrowed ? namespace?.name : undefined;
}

/** The options for one release of a stack. The last deletes the namespace. */
export function optionsInTurn(
  stack: Member[],
  member: Member,
  options: UninstallOptions,
  isRemoved: RemovedEarlier,
): UninstallOptions {
  const isLast = member === stack.at(-1);
  const { namespace } = options;
  return {
    ...options,
    // The records of the releases that were named go last of all, so that the same command still finds them.
    keepHistory: options.keepHistory || (!isLast && !member.added),
    namespace: isLast ? namespace : undefined,
    // An application's drain knows too few kinds to put other objects in order.
    emptied: isLast || kindsServedBy(member).length > 0 ? emptiedFor(member, options) : undefined,
    foresight: {
      removedEarlier: (group, object) => isRemoved(group, object) || (!!namespace && goesWithOwner(namespace, object)),
    },
  };
}
