import { kubectlOn } from "../../diagnose/kubectl.ts";
import { describeItem, firstLines } from "../../diagnose/messages.ts";
import { inSteps } from "../../drain/decide/schedule.ts";
import { describeRemedy, describeTrouble, describeVerdict, describeWarnings } from "../../drain/messages.ts";
import { Failure, messageOf } from "../../failure.ts";
import { type HookPlan, hookNamespace } from "../../model/plan.ts";
import { printable, shellWord } from "../../text.ts";
import type { Situation } from "../situation.ts";
import type { StandDownReason } from "../stand-down.ts";
import { type Ending, exitCodeOf } from "./ending.ts";
import { type Driver, driverOf, type Way, waysOn } from "./ways-on.ts";

/** The kubelet's limit for a termination message. */
const briefBytes = 4096;

/** The `log` ends with the verdict. The `brief` starts with it, and has the first object and the first ways on. */
export function describeEnding(plan: HookPlan, situation: Situation, ending: Ending): { log: string[]; brief: string } {
  const verdict = `finalizer-guard ${describeResult(plan, ending)}`;
  const driver = driverOf(plan, situation);
  const ways = exitCodeOf(ending)
    ? waysOn(plan, ending, driver).map((way) => `- ${describeWay(way, plan, driver)}`)
    : [];
  const heading = driver.type === "argocd" ? "What you can do:" : 'The release is now "uninstalling". What you can do:';
  const { notes, objects } = describeDetails(ending);
  return {
    log: [...notes, ...objects, ...(ways.length > 0 ? [heading] : []), ...ways, verdict],
    brief: fitting([verdict, ...ways.slice(0, 3)], objects.slice(0, 4)),
  };
}

/** A command that is cut short may name another object, so only whole ones are kept. */
function fitting([verdict = "", ...ways]: string[], objects: string[]): string {
  const cut = (line: string): string => Buffer.from(printable(line)).subarray(0, 500).toString();
  const lines = [cut(verdict), ...objects.map(cut), ...ways.map(printable)];
  while (Buffer.byteLength(lines.join("\n")) > briefBytes) lines.pop();
  return lines.join("\n");
}

function describeDetails(ending: Ending): { notes: string[]; objects: string[] } {
  if (ending.type !== "outcome") return { notes: [], objects: [] };
  const { outcome, plan } = ending;
  const { going, schedule } = outcome.assessment;
  const planned = outcome.status === "planned" ? inSteps(going, schedule).flat() : [];
  const narrowed = "the operator's account may read too little, so only the release's own objects are deleted";
  return {
    notes: [...(plan.rights?.only ? [narrowed] : []), ...describeWarnings(outcome)],
    objects: [
      ...firstLines(planned, ({ item, verdict }) => `would ${verdict} ${describeItem(item)}`),
      ...describeTrouble(outcome),
    ],
  };
}

export function describeError(error: unknown): string {
  return `failed: ${messageOf(error)}${error instanceof Failure ? `. ${error.remedy}` : ""}`;
}

function describeResult(plan: HookPlan, ending: Ending): string {
  switch (ending.type) {
    case "stood-down":
      return `stands down and deletes nothing: ${describeStandDown(ending.reason, plan)}`;
    case "checked":
      return "checked: nothing is in the way";
    case "outcome":
      return describeVerdict(ending.outcome);
    case "came-late":
      return `failed: ${describeItem(ending.item)} was created after the release was drained; nothing was deleted`;
    case "operator-lost":
      return `failed: the guard does not support the kind of ${plan.hook.lostOperator}, which may be the operator of ${describeItem(ending.item)}`;
    case "kind-lacking":
      return `failed: the guard does not cover ${ending.resource}, which the chart's author can add with inject --kind`;
    case "error":
      return describeError(ending.error);
  }
}

function removeStandDown(plan: HookPlan): string {
  return kubectlOn("delete", "configmap", { name: plan.hook.standDown, namespace: hookNamespace(plan) });
}

function describeStandDown({ type }: StandDownReason, plan: HookPlan): string {
  const optIn = "Set finalizerGuard.argocd=true to drain when an Argo CD application is deleted";
  return {
    "job-deleted": "its Job is being deleted",
    "drained-already": "the release is drained already",
    "applied-as-yaml": `the chart was applied as plain YAML, so this is no uninstall. If it is one, first run: ${removeStandDown(plan)}`,
    renamed:
      "its Job was renamed or moved after rendering, as by kustomize, so it cannot identify the release's objects",
    "started-by-argocd": `Argo CD started it. ${optIn}`,
    "not-installed-by-helm": `Helm did not install the operator, so this is no Helm uninstall. ${optIn}`,
    "no-rights":
      "its account may not list the operator's kinds, so the operator cannot have run with it. Name another in finalizerGuard.rbac.serviceAccountName",
  }[type];
}

function describeWay(way: Way, plan: HookPlan, driver: Driver): string {
  const { release, hook, policy } = plan;
  const flux = driver.type === "flux" && driver;
  // Flux's labels do not tell its storage namespace. The plugin finds the record from the release's.
  const [name, where] = [shellWord(release.name), `-n ${shellWord(release.namespace)}`];
  const uninstall = `helm uninstall ${name} ${where}`;
  const rollBack = `helm rollback ${name} ${hook.revision} ${where}`;
  const client = `helm finalizer-guard ${flux ? "drain" : "uninstall"} ${name} ${where}${policy.dryRun ? " --no-dry-run" : ""}`;
  const byDriver = (helm: string, argoCd: string, verb: string, rest = ""): string =>
    flux ? kubectlOn(verb, "helmrelease", flux) + rest : driver.type === "helm" ? helm : argoCd;
  switch (way.type) {
    case "again":
      return `once that is fixed, uninstall again: ${byDriver(uninstall, "Argo CD does that by itself", "annotate", ' --overwrite reconcile.fluxcd.io/requestedAt="$(date +%s)"')}`;
    case "skip-guard":
      return `skip the guard, and risk stuck objects: ${byDriver(`${uninstall} --no-hooks`, "set finalizerGuard.enabled=false", "patch", ` --type=merge -p '{"spec":{"uninstall":{"disableHooks":true}}}'`)}`;
    case "roll-back":
      return `keep the release: ${rollBack}`;
    case "restore-operator":
      return `bring the operator back: ${rollBack}`;
    case "end-dry-run":
      return "to go ahead, deploy the release with finalizerGuard.dryRun=false, and uninstall again";
    case "remove-stand-down":
      return `let the guard delete it: ${removeStandDown(plan)}`;
    case "weigh-object":
      return `see whether the object is still needed: ${kubectlOn("describe", way.item.resource, way.item)}`;
    case "wait-longer":
      return `wait longer: ${client} --timeout 30m (the hook waits finalizerGuard.timeoutSeconds=${policy.timeoutSeconds}; raise Helm's --timeout with it)`;
    case "use-plugin":
      return `use the plugin instead of the hook: ${client} --scope ${policy.scope}`;
    default:
      return describeRemedy(way, { again: (...flags) => [client, ...flags].join(" ") }, policy);
  }
}
