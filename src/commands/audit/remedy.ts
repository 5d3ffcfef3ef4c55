import { distinct } from "../../collections.ts";
import { type Assessment, assess, blockersOf } from "../../drain/decide/assess.ts";
import { unservedAmong } from "../../drain/decide/readiness.ts";
import { narrowestWidening } from "../../drain/remedies.ts";
import { reportLeft } from "../../drain/report-left.ts";
import { isGuardObject } from "../../guard/names.ts";
import type { Client } from "../../kube/client.ts";
import type { Item } from "../../model/item.ts";
import type { Plan, Policy, ReleaseName, Scope } from "../../model/plan.ts";
import { type Advice, adviceFor } from "../drain/advice.ts";
import { goingObjects, recordOf, type Target } from "../drain/target.ts";
import { isDeleteHook } from "../lint/rules/admission/delete-hook-objects.ts";
import { lookOnce } from "./look.ts";
import type { Finding } from "./prediction.ts";

/** How a release is removed without a hang, and without a loss that is not named here. */
export interface Removal {
  /** What no flag gets past. */
  first: Advice[];
  /** `drain` where Helm's own command cannot do the rest, or Flux would undo it. */
  command: "uninstall" | "drain";
  /** `namespace` is where its record lies. */
  release: ReleaseName;
  /** What the command goes by when it has no flag. */
  policy: Policy;
  /** Absent if that policy's is enough. */
  scope?: Scope;
  includeOlder: boolean;
  /** The other Helm releases that have to go with it. */
  dependents: ReleaseName[];
  skipsHooks: boolean;
  /** To delete after the drain. */
  helmRelease?: ReleaseName;
  /** What goes by the scope, and is not the release's. */
  alsoDeletes: Item[];
}

/** `own` is the client's plan, with no flag given. */
export async function narrowestRemoval(
  client: Client,
  target: Target,
  own: Plan,
  findings: Finding[],
): Promise<Removal> {
  const { policy } = own;
  // A release's values may allow stranding, which is no safe way.
  const seen = await lookOnce(client, { ...own, policy: { ...policy, onStrand: "abort" } });
  const { scope, includeOlder } = narrowestWidening(seen);
  const assessment = assess({ ...own, policy: { ...seen.plan.policy, scope, includeOlder } }, seen.snapshot);
  const helmRelease = recordOf(target).via;
  const command = helmRelease || findings.some(({ type }) => type === "record-elsewhere") ? "drain" : "uninstall";
  const stack = command === "uninstall" ? [target.release] : undefined;
  const ways =
    blockersOf(assessment).length > 0
      ? await adviceFor(client, { status: "blocked", assessment }, { target, stack })
      : [];
  const dependents = ways.flatMap((way) => (way.type === "add-dependents" ? way.releases : []));
  return {
    first: distinct([
      ...(await waysToOperator(client, target, assessment)),
      ...findings.flatMap((finding) => stepFor(finding, target)),
      ...(dependents.length > 0 ? [] : ways.slice(0, 1)),
    ]),
    command,
    release: { name: target.release.name, namespace: (target.stored ?? target.release).namespace },
    policy,
    scope: scope === policy.scope ? undefined : scope,
    includeOlder,
    dependents,
    skipsHooks: needsNoHooks(target, findings, command),
    helmRelease,
    alsoDeletes: assessment.judgements.flatMap(({ item, verdict, reason, doomed }) =>
      (verdict === "delete" || doomed) && ["in-scope", "deleted-with", "no-finalizer"].includes(reason.type)
        ? item
        : [],
    ),
  };
}

async function waysToOperator(client: Client, target: Target, assessment: Assessment): Promise<Advice[]> {
  const { plan, snapshot, going } = assessment;
  const left = unservedAmong(plan, snapshot, going).map(({ item }) => ({ item, evidence: [] }));
  if (left.length === 0) return [];
  const report = await reportLeft(client, plan, snapshot, left, 0);
  return (await adviceFor(client, { status: "no-operator", assessment, report }, { target })).slice(0, 1);
}

function stepFor(finding: Finding, target: Target): Advice[] {
  if (finding.type === "terminating" && finding.cause.type === "stuck-already")
    return [{ type: "examine-object", item: finding.item }];
  if (finding.type !== "own-webhook" && finding.type !== "dead-webhook") return [];
  const { dead } = finding;
  // `uninstall` sees to those of the release.
  const isOwn = goingObjects(target).some(
    ({ kind, metadata }) => `${kind.toLowerCase()}s/${metadata.name}` === dead.configuration,
  );
  return isOwn ? [] : [{ type: "bypass-webhook", dead }];
}

/** By itself, `uninstall` skips the hooks if they are the guard's alone, or if their namespace is closed. */
function needsNoHooks({ manifests, release }: Target, findings: Finding[], command: Removal["command"]): boolean {
  const faults = findings.flatMap((finding) => (finding.type === "hook" ? finding.fault : []));
  // Flux runs the guard again, and that would stop it as it does now.
  if (command === "drain") return faults.length > 0 || findings.some(({ type }) => type === "guard-refuses");
  return (
    faults.length > 0 &&
    !faults.some(({ cause, hook }) => cause.type === "namespace-closed" && hook.namespace === release.namespace) &&
    manifests.some((manifest) => isDeleteHook(manifest) && !isGuardObject(manifest))
  );
}
