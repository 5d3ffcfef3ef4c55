import type { Installation } from "../../commands/install/install.ts";
import { clearWay } from "../../commands/upgrade/clear-way.ts";
import { isWider } from "../../detect/planning.ts";
import { describeUnseen } from "../../drain/messages.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { ownPlanIn } from "../../guard/rendered-guard.ts";
import { isOn, only } from "../../helm/arguments.ts";
import { type HelmCall, type Revision, renderUpgrade } from "../../helm/deploy.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import type { Manifest } from "../../model/manifest.ts";
import { isInCrdsFolder } from "../../model/manifest-source.ts";
import type { Scope } from "../../model/plan.ts";
import { withCluster } from "../connect.ts";
import { DrainView } from "../drain/view.ts";
import { parseDuration } from "../flags/shared-flags.ts";
import { windDownOnInterrupt } from "../interruption.ts";
import { warnOfBackupPlace } from "../output/backup-warning.ts";
import { note } from "../output/print.ts";
import type { UpgradeFlags } from "./command.ts";
import { describeDrain, refusalOf } from "./text.ts";

/** Throws unless the upgrade may go ahead. stdout is Helm's alone. */
export async function lookFirst(
  { call, checkedCall, upgrade, guarding, wantedScope }: Installation,
  flags: UpgradeFlags,
): Promise<HelmCall> {
  if (!upgrade) return call;
  if (flags.allowHarm && !wantedScope) return checkedCall;
  const revision = await renderUpgrade(checkedCall);
  const rendered = parseManifests(revision.text, false);
  if (wantedScope) requireScope(rendered, wantedScope, flags.scope ? "--scope" : "the configuration's scope");
  if (flags.allowHarm) return checkedCall;
  if (allowsHarm(revision)) {
    note(
      "warning: finalizerGuard.allowHarmfulUpgrade is set, so this upgrade was not checked for objects that it would destroy or leave without an operator.",
    );
    return checkedCall;
  }
  const dryRun = isOn(call.flags, "dry-run") || (flags.dryRun === false ? false : undefined);
  const timeout = only(call.flags, ["timeout"]).at(-1)?.value;
  const policy = {
    scope: flags.drainScope ?? flags.scope,
    includeOlder: flags.includeOlder,
    dryRun,
    timeoutSeconds: flags.drain && timeout && /[1-9]/.test(timeout) ? parseDuration(timeout) : undefined,
  };
  const drain = flags.drain && { policy, backup: flags.backup };
  if (drain) warnOfBackupPlace({ backup: flags.backup, dryRun });
  // A dry run does not show crds/, which tells a moved CRD from a dropped one.
  const inCrdsFolder = guarding?.inventory?.manifests.filter(isInCrdsFolder) ?? [];
  const request = { ...upgrade, rendered: [...rendered, ...inCrdsFolder], drain };
  const way = await windDownOnInterrupt(() =>
    withCluster((cluster) => clearWay(cluster, request, new DrainView(cluster, { output: "json", yes: flags.yes }))),
  );
  if (way.unseen.length > 0)
    note(`warning: could not look at ${describeUnseen(way.unseen)}, where a finalizer may be left`);
  note(...describeDrain(way));
  if (way.obstacles.length > 0) throw refusalOf(way, dryRun);
  // The chart's own check sees less, and might refuse what is harmless.
  return way.looked ? checkedCall : call;
}

/** Helm also reuses the old values if the given ones turn out to be empty. */
function requireScope(rendered: Manifest[], wanted: Scope, source: string): void {
  const scope = ownPlanIn(rendered)?.policy.scope;
  if (!scope || !isWider(scope, wanted)) return;
  throw new Failure(
    `the release's values set the scope ${scope}, which is wider than ${source} ${wanted}`,
    "Nothing was changed. Add --reuse-values or --reset-values.",
    exitCodes.refused,
  );
}

function allowsHarm({ values, number }: Revision): boolean {
  return ["true", String(number)].includes(String(Object(values).finalizerGuard?.allowHarmfulUpgrade));
}
