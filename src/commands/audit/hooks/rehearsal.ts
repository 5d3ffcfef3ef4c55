import { randomUUID } from "node:crypto";
import { mapParallel } from "../../../collections.ts";
import { lacking } from "../../../kube/access.ts";
import { ApiError, tolerate } from "../../../kube/api-error.ts";
import type { Client } from "../../../kube/client.ts";
import { type Endpoint, endpoint, pathOf, pods } from "../../../kube/paths.ts";
import type { KubeObject, PodTemplate, RoleBinding } from "../../../model/kube-object.ts";
import { isKind, podSpecOf, runsPod } from "../../../model/manifest.ts";
import { accountOf } from "../../../model/rbac.ts";
import type { Target } from "../../drain/target.ts";
import { joined, type Remarks } from "../prediction.ts";
import { faultOf } from "./hook-fault.ts";
import { comesWith, metadataAt, type PlacedHook, placedHooks } from "./live-faults.ts";

/** `reads` may be shared. `client` gets the dry runs, and nothing else. */
export interface Stage {
  reads: Client;
  client: Client;
  target: Target;
}

/** Asks the API server whether it would admit each delete hook today, and each Job's pod. */
export async function rehearseHooks(stage: Stage): Promise<Remarks> {
  const hooks = await placedHooks(stage.reads, stage.target);
  return joined(...(await mapParallel(hooks, 4, (hook) => rehearse(stage, hook))));
}

/** Admission comes before storage, so a name that is taken has passed it. */
async function dryRun(client: Client, at: Endpoint, body: KubeObject): Promise<KubeObject | ApiError> {
  try {
    return await client.request("POST", `${pathOf(at, body.metadata.namespace)}?dryRun=All`, { body, once: true });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return error.status === 409 ? body : error;
  }
}

async function rehearse(stage: Stage, hook: PlacedHook): Promise<Partial<Remarks>> {
  const { manifest, kind, namespace } = hook;
  const { source: _source, list: _list, inCrdsFolder: _inFolder, ...object } = manifest;
  const { name, generateName } = object.metadata;
  const body = { ...object, metadata: { ...object.metadata, namespace, name: name === generateName ? "" : name } };
  if (isKind(manifest, "", "Pod")) return rehearsePod(stage, hook, body, "hook");
  const answer = await dryRun(stage.client, kind, body);
  if (answer instanceof ApiError) return judgeRefusal(stage, hook, answer, "hook");
  if (!runsPod(manifest)) return {};

  const { metadata, spec } = (answer.spec as { template?: PodTemplate } | undefined)?.template ?? {};
  const { apiVersion, kind: ownerKind } = manifest;
  const owner = { apiVersion, kind: ownerKind, name, uid: answer.metadata.uid ?? randomUUID(), controller: true };
  const named = { ...metadata, name: "", generateName: `${name}-`, namespace, ownerReferences: [owner] };
  return rehearsePod(stage, hook, { apiVersion: "v1", kind: "Pod", metadata: named, spec }, "pod");
}

/** The API server admits no pod whose account is missing, so `default` stands in for one that is a hook itself. */
async function rehearsePod(
  stage: Stage,
  hook: PlacedHook,
  pod: KubeObject,
  what: "hook" | "pod",
): Promise<Partial<Remarks>> {
  const { namespace } = hook;
  const account = accountOf(pod);
  const standsIn =
    comesWith(hook.manifest, { kind: "ServiceAccount", name: account, namespace }, stage.target) &&
    !(await metadataAt(stage.reads, pathOf(endpoint("v1", "serviceaccounts"), namespace, account)));
  const spec = { ...podSpecOf(pod), ...(standsIn && { serviceAccountName: "default", serviceAccount: undefined }) };
  const answer = await dryRun(stage.client, pods, { ...pod, spec });
  return answer instanceof ApiError ? judgeRefusal(stage, hook, answer, what, standsIn) : {};
}

/** Not every refusal today would be one in the uninstall, and not every error is a refusal. */
async function judgeRefusal(
  { reads, target }: Stage,
  placed: PlacedHook,
  { status, refusedBy, detail: message }: ApiError,
  what: "hook" | "pod",
  standsIn = false,
): Promise<Partial<Remarks>> {
  const { manifest, kind, namespace } = placed;
  const fault = faultOf(manifest, target, { type: "refused", what, message });
  const { hook } = fault;
  const resource = what === "pod" ? "pods" : kind.resource;
  const unanswered =
    (!refusedBy && (status === 0 || status === 401 || status >= 429)) ||
    /does not support dry run/.test(message) ||
    (status === 403 && (await lacking(reads, [{ verb: "create", resource, namespace }])).length > 0);
  if (unanswered) return { unseen: [{ type: "rehearsal", hook, message }] };

  const { roleRef: { kind: roleKind = "", name: roleName = "" } = {} } = manifest as RoleBinding;
  const role = { kind: roleKind, name: roleName, namespace: roleKind === "Role" ? namespace : undefined };
  const awaitsHook = [role, { kind: "Namespace", name: namespace ?? "" }].some((one) =>
    comesWith(manifest, one, target),
  );
  // Whoever may create the role may bind it, and that has a rehearsal of its own.
  if (status === 404 && awaitsHook) return {};
  // By then Helm has made room: it has deleted the release's objects, or the hook's earlier copy.
  const roomier =
    /exceeded quota/.test(message) && (fault.event === "post-delete" || (await takesRoom(reads, placed, what)));
  if (roomier || (standsIn && /service ?account/i.test(message)))
    return { warnings: [{ type: "not-rehearsed", hook, message }] };
  return { findings: [{ type: "hook", fault }] };
}

/** Whether the hook's earlier copy, or a pod of that, counts against a quota. */
async function takesRoom(
  reads: Client,
  { kind, namespace, manifest }: PlacedHook,
  what: "hook" | "pod",
): Promise<boolean> {
  const path = pathOf(kind, namespace, manifest.metadata.name);
  const earlier = await tolerate(reads.find<KubeObject<unknown, { active?: number }>>(path, { once: true }), 403);
  return Boolean(what === "pod" ? earlier?.status?.active : earlier);
}
