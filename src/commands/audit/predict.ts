import { isGuardObject } from "../../guard/names.ts";
import type { Client } from "../../kube/client.ts";
import { type EnginePlan, makeEnginePlan } from "../drain/engine-plan.ts";
import type { Target } from "../drain/target.ts";
import { confineToVisible } from "../drain/visible-namespaces.ts";
import { helmObstacles } from "./helm/obstacles.ts";
import { judgePlainDeletes } from "./helm/plain-deletes.ts";
import { lookAsPlainHelm } from "./helm/plain-look.ts";
import { storedHookFaults } from "./hook-faults.ts";
import { foreseeGuards, type GuardRun } from "./hooks/guard-run.ts";
import { liveHookFaults } from "./hooks/live-faults.ts";
import { doubtedByOwnHooks } from "./hooks/own-hooks.ts";
import { rehearseHooks } from "./hooks/rehearsal.ts";
import { type Finding, type GuardAction, inOrder, joined, type Prediction, type Remarks } from "./prediction.ts";
import { narrowestRemoval } from "./remedy.ts";
import type { SharedReads } from "./shared-reads.ts";

type Judged = Omit<Prediction, "release">;

/** What a plain `helm uninstall` would do now. With `rehearser`, that client sends the hooks as dry runs. */
export async function predict(reads: SharedReads, target: Target, rehearser?: Client): Promise<Judged> {
  // Helm only drops the history.
  if (target.stored?.status === "uninstalled") return { ...joined(), guard: { type: "none" } };
  const failed: Partial<Remarks>[] = [];
  // What one look has found stands, although another fails.
  const attempt = <T>(looking: Promise<T>): Promise<T | undefined> =>
    looking.catch((error: unknown) => {
      failed.push({ unseen: [{ type: "error", error }] });
      return undefined;
    });

  const engine = await attempt(visiblePlan(reads, target));
  const stored = storedHookFaults(target);
  // A rehearsal knows of exemptions and of mutations, which a namespace's label does not tell.
  const live = (await attempt(liveHookFaults(reads, target, rehearser ? undefined : engine?.inventory))) ?? [];
  const known = [...stored, ...live];
  const rehearsed = rehearser && (await attempt(rehearseHooks({ reads, client: rehearser, target })));
  const hooks = joined(
    ...known.map((fault) => ({ [fault.stops ? "findings" : "warnings"]: [{ type: "hook", fault }] })),
    rehearsed ?? {},
  );
  const faults = [...hooks.findings, ...hooks.warnings].flatMap((one) => (one.type === "hook" ? one.fault : []));

  const broken = hooks.findings.some((finding) => stopsGuard(finding, target));
  const run: GuardRun | undefined = broken
    ? { action: { type: "cannot-run" }, findings: [], drained: [] }
    : engine && (await attempt(foreseeGuards(reads, target, engine.plan)));
  const drained = run?.drained ?? [];
  // Behind a guard that refuses, or whose way is not known, Helm's deletes are not what happens.
  const reached = run ? run.findings.length === 0 : target.guards.length === 0;
  const look = engine && reached ? await attempt(lookAsPlainHelm(reads, target, engine, drained)) : undefined;
  const deletes = look && judgePlainDeletes(look.plan, look.assessment, look);
  const hidden = look?.assessment.snapshot.unseen ?? [];
  const obstacles = await attempt(helmObstacles(reads, target, drained));

  const remarks = joined(
    hooks,
    { findings: run?.findings, unseen: hidden.length > 0 ? [{ type: "lists", what: hidden }] : [] },
    obstacles ?? {},
    deletes && engine ? doubtedByOwnHooks(deletes, engine.inventory, faults) : {},
  );
  const findings = inOrder(remarks.findings);
  const wanted = findings.length > 0 || remarks.unseen.some(({ type }) => type === "own-hook");
  const removal = wanted && engine ? await attempt(narrowestRemoval(reads, target, engine.plan, findings)) : undefined;
  const guard: GuardAction = run?.action ?? { type: target.guards.length > 0 ? "unknown" : "none" };
  return { ...joined({ ...remarks, findings }, ...failed), guard, removal };
}

async function visiblePlan(client: Client, target: Target): Promise<EnginePlan> {
  const engine = await makeEnginePlan(client, target, {});
  return { ...engine, plan: await confineToVisible(client, engine.plan) };
}

function stopsGuard(finding: Finding, { manifests }: Target): boolean {
  if (finding.type !== "hook") return false;
  const { kind, name } = finding.fault.hook;
  return manifests.some((one) => isGuardObject(one) && one.kind === kind && one.metadata.name === name);
}
