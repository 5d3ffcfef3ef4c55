import type { ChartOptions } from "../../chart/locate.ts";
import { unique } from "../../collections.ts";
import type { Item } from "../../model/item.ts";
import { flagWords, pluginCommand } from "../../printed-commands.ts";
import { homeOf } from "../doctor/reach.ts";

/** The user's flags that a command in the place of theirs has to keep. */
export interface RescueChoices {
  /** The running operator no longer knows the finalizer. */
  retired?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  backup?: string;
}

export function scopeFlags(namespace: string | undefined): string[] {
  return namespace ? ["-n", namespace] : ["-A"];
}

/** The one namespace that covers all of these, or else what the user asked about. */
export function narrowed(items: Item[], asked: string | undefined): string | undefined {
  const homes = unique(items.map(homeOf));
  return homes.length === 1 ? homes[0] : asked;
}

export function doctorCommand(namespace: string | undefined): string {
  return pluginCommand("doctor", ...scopeFlags(namespace));
}

export function removalCommand(
  finalizer: string,
  namespace: string | undefined,
  { retired, dryRun, yes, backup }: RescueChoices = {},
): string {
  return pluginCommand(
    ...["rescue", "--remove-finalizer", finalizer, retired && "--retired", ...scopeFlags(namespace)],
    ...[dryRun && "--dry-run", yes && "--yes", ...(backup ? ["--backup", backup] : [])],
  );
}

/** The same rescue with `-A`. It is wider than what the user agreed to, so it asks again. */
export function clusterWideRescue(chart: string, { pull, render }: ChartOptions, { dryRun }: RescueChoices): string {
  const flags = flagWords({
    "--version": pull.version,
    "--repo": pull.repo,
    "-f": render.valueFiles,
    "--set": render.set,
    "--set-string": render.setString,
    "--release-name": render.releaseName,
    "--kube-version": render.kubeVersion,
    "--api-versions": render.apiVersions,
  });
  return pluginCommand(
    "rescue",
    "--chart",
    chart,
    ...flags,
    pull.plainHttp && "--plain-http",
    "-A",
    dryRun && "--dry-run",
  );
}

/** A yes to running the finalizers is none to removing them, so these commands ask again. */
export function lastResorts(stuck: Item[], asked: string | undefined, { dryRun }: RescueChoices): string[] {
  return unique(stuck.flatMap(({ finalizers }) => finalizers)).map((finalizer) => {
    const holders = stuck.filter(({ finalizers }) => finalizers.includes(finalizer));
    const command = removalCommand(finalizer, narrowed(holders, asked), { dryRun });
    return `The last resort, which removes the finalizer and leaks what it would have cleaned up: ${command}`;
  });
}
