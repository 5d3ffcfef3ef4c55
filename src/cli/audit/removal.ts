import type { Removal } from "../../commands/audit/remedy.ts";
import type { Advice } from "../../commands/drain/advice.ts";
import { kubectlOn } from "../../diagnose/kubectl.ts";
import { displayName } from "../../model/kube-object.ts";
import { fullNameOf } from "../../model/plan.ts";
import { pluginCommand } from "../../printed-commands.ts";
import { count, inWords } from "../../text.ts";
import { describeAdvice } from "../drain/advice.ts";

const helmReleases = "helmreleases.helm.toolkit.fluxcd.io";

/** One line for a shell. */
export function removalCommand(removal: Removal): string {
  const { command, release, scope, includeOlder, dependents, policy, skipsHooks, helmRelease } = removal;
  const withoutHooks = JSON.stringify({ spec: { uninstall: { disableHooks: true } } });
  return [
    pluginCommand(
      ...[command, release.name, "-n", release.namespace],
      ...(scope ? ["--scope", scope] : []),
      includeOlder && "--include-older",
      dependents.length > 0 && "--with-dependents",
      policy.dryRun && "--no-dry-run",
      skipsHooks && command === "uninstall" && "--no-hooks",
    ),
    helmRelease && skipsHooks && kubectlOn("patch", helmReleases, helmRelease, "--type=merge", "-p", withoutHooks),
    helmRelease && kubectlOn("delete", helmReleases, helmRelease),
  ]
    .filter(Boolean)
    .join(" && ");
}

export function describeFirstStep(step: Advice, removal: Removal): string {
  return describeAdvice(step, { again: () => removalCommand(removal) }, removal.policy);
}

/** What the command does beyond the release, and what it leaves to do. */
export function describeConsequences({ alsoDeletes, dependents, command, helmRelease }: Removal): string[] {
  const releases = dependents.map(fullNameOf);
  const objects = `${count(alsoDeletes.length, "object")} outside the release`;
  return [
    ...(alsoDeletes.length > 0 ? [`that also deletes ${objects}: ${inWords(alsoDeletes.map(displayName))}`] : []),
    ...(releases.length > 0 ? [`that also uninstalls ${inWords(releases)}`] : []),
    ...(command === "drain" && !helmRelease ? ["then remove the release with the tool that installed it"] : []),
  ];
}
