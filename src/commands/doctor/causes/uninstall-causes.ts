import { crdsIn } from "../../../detect/kinds/crds.ts";
import type { Evidence } from "../../../diagnose/evidence.ts";
import { type StuckHook, verdictLines } from "../../../diagnose/stored-hooks.ts";
import { isGuardObject } from "../../../guard/names.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { groupOf, isKind } from "../../../model/manifest.ts";
import { ownerOf, viaOf } from "../../../model/owner.ts";
import type { ReleaseName } from "../../../model/plan.ts";
import { sameRelease } from "../../../model/plan.ts";
import { type ClusterState, isClosed, isTerminatingKind } from "../cluster-state.ts";
import type { Diagnosis, Repair } from "../diagnosis.ts";
import type { HookVerdict } from "../hook-verdicts.ts";
import type { UnfinishedUninstall } from "../releases.ts";

/** Argo CD keeps no release, and Flux may keep it elsewhere. Then the hook's verdict is all that shows the failure. */
export function failedUninstalls(
  state: ClusterState,
  unfinished: UnfinishedUninstall[],
  verdicts: HookVerdict[],
): Diagnosis[] {
  const saidOf = (release: ReleaseName): string[] =>
    verdicts.flatMap((verdict) => (sameRelease(verdict.release, release) ? verdict.message : []));
  const about = (
    type: "release-uninstalling" | "hook-failed",
    { name, namespace }: ReleaseName,
    said: string[],
  ): Omit<Diagnosis, "repair"> => ({
    cause: { type, name, namespace },
    level: "stuck",
    objects: [{ kind: "Release", name, namespace }],
    evidence: said
      // The guard chose its ways on while things could still be made there.
      .flatMap((verdict) => verdictLines(verdict, !isClosed(state, namespace)))
      .map((message): Evidence => ({ type: "quoted", message })),
  });
  return [
    ...unfinished.map((uninstall): Diagnosis => {
      const { release, stuckHooks } = uninstall;
      const ofHooks = stuckHooks.flatMap(({ verdict }) => verdict ?? []);
      return {
        ...about("release-uninstalling", release, ofHooks.length > 0 ? ofHooks : saidOf(release)),
        hooks: stuckHooks.map((hook) => ({ ...hook, verdict: undefined })),
        repair: waysOut(state, uninstall),
      };
    }),
    ...verdicts
      .filter(({ release }) => !unfinished.some((one) => sameRelease(one.release, release)))
      .map(
        ({ release, subject: { kind, name, namespace } }): Diagnosis => ({
          ...about("hook-failed", release, saidOf(release)),
          repair: [{ type: "describe", resource: kind.toLowerCase(), name, namespace }],
        }),
      ),
  ];
}

function waysOut(state: ClusterState, uninstall: UnfinishedUninstall): Repair[] {
  const { name, namespace, revision, storedIn } = uninstall.release;
  const { dryRun } = uninstall;
  const release = { name, namespace };
  const skipHooks = uninstall.stuckHooks.some((hook) => wouldStopAgain(hook, uninstall));
  // Beside such a record Helm would delete or make the objects that name no namespace.
  if (storedIn) {
    const owners = uninstall.manifests.map((one) => ownerOf(groupOf(one), one.kind, one.metadata));
    const via = viaOf(release, owners);
    const cannotRun = skipHooks || uninstall.stuckHooks.some(cannotStart);
    return [
      { type: "drain-for-deployer", release: { name, namespace: storedIn }, dryRun },
      ...(via && cannotRun ? [{ type: "disable-hooks", helmRelease: via } as const] : []),
    ];
  }
  return [
    { type: skipHooks ? "finish-without-hooks" : "finish-uninstall", release, dryRun },
    ...(canRollBack(state, uninstall) ? [{ type: "roll-back", release, revision } as const] : []),
  ];
}

/** `uninstall` skips the guard's hook, unless the chart has hooks of its own: Helm runs all or none. */
function wouldStopAgain(hook: StuckHook, { deleteHooks }: UnfinishedUninstall): boolean {
  if (!hook.ofGuard) return hook.state !== "unseen";
  return cannotStart(hook) && !deleteHooks.every(isGuardObject);
}

/** A pod that runs well can have warnings too, so Events count only once nothing else is left. */
function cannotStart({ state, verdict, evidence }: StuckHook): boolean {
  const hindered = evidence.some(({ type }) => type === "no-pod" || type === "unscheduled" || type === "container");
  return !verdict && (hindered || state === "deleted");
}

/** A rollback makes the release's objects, so it needs their namespace and their kinds to stay. */
function canRollBack(state: ClusterState, { release, manifests }: UnfinishedUninstall): boolean {
  const canBeMade = manifests.every((manifest) => {
    const served = state.kinds.find(({ resource, kind }) => isKind(manifest, splitResource(resource).group, kind));
    const place = served?.namespaced && manifest.metadata.namespace;
    return served && !isTerminatingKind(state, served.resource) && !(place && isClosed(state, place));
  });
  const losesCrd = crdsIn(manifests).some(({ resource }) => isTerminatingKind(state, resource));
  return canBeMade && !losesCrd && !isClosed(state, release.namespace);
}
