import { kubectlOn } from "../../../diagnose/kubectl.ts";
import { describeOwner } from "../../../diagnose/messages.ts";
import { instanceLabel, isGuardObject } from "../../../guard/names.ts";
import type { Client } from "../../../kube/client.ts";
import type { ListedObject } from "../../../kube/scan.ts";
import { isOfExtension } from "../../../model/item.ts";
import { nameOf, splitResource } from "../../../model/kube-object.ts";
import {
  helmRelease,
  isHookObject,
  isSomeoneElse,
  keepPolicyOf,
  type Owner,
  ownerOf,
  sameOwner,
} from "../../../model/owner.ts";
import type { ReleaseName } from "../../../model/plan.ts";
import { fullNameOf } from "../../../model/plan.ts";
import { type ReleaseRecord, recordedAs } from "../../../model/record.ts";
import { extensionGroup, extensionKind, extensionOf, extensionResource } from "../../../olm/extensions/resources.ts";
import { isSubscription } from "../../../olm/resources.ts";
import { pluginCommand } from "../../../printed-commands.ts";
import { readableTarget } from "../../drain/dependents.ts";
import { recordedIn } from "../../drain/removed-earlier.ts";
import type { Target } from "../../drain/target.ts";

/** Why an object may not go with the namespace. */
export type Claim =
  | { type: "kept" | "other-operator" | "others-hook" | "would-hang" }
  | { type: "other-deployer"; owner: Owner }
  | { type: "other-extension"; name: string };

export function describeClaim(claim: Claim): string {
  if (claim.type === "other-deployer") return `belongs to ${describeOwner(claim.owner)}`;
  if (claim.type === "other-extension") return `was installed for ClusterExtension ${claim.name}, which stays`;
  return {
    kept: "is marked to keep",
    "other-operator": "is another operator",
    "others-hook": "was made by a hook of another release",
    "would-hang": "has a finalizer that no operator is left to run",
  }[claim.type];
}

/** `records` are those of the `targets`. `owned` are the releases that go with their owners. */
export function claimOn(
  { kind, object }: ListedObject,
  targets: Target[],
  records: ReleaseRecord[],
  owned: ReleaseName[],
): Claim | undefined {
  const { metadata } = object;
  const { group } = splitResource(kind.resource);
  const owner = ownerOf(group, kind.kind, metadata);
  const going = [...targets.map(({ release }) => release), ...owned];
  const isOurs = going.some((release) => sameOwner(helmRelease(release), owner));
  const recorded = records.map((record) => recordedAs(record, group, nameOf(object))).find(Boolean);
  if (keepPolicyOf(metadata) || recorded === "kept") return { type: "kept" };
  // Its owner lies outside the namespace, and OLM could not make it again.
  const name = isOfExtension({ ownerReferences: metadata.ownerReferences ?? [] }) && extensionOf(metadata);
  if (name && !recordedIn(records)(extensionGroup, { kind: extensionKind, name }))
    return { type: "other-extension", name };
  if (isOurs || (recorded && owner?.deployer !== "helm") || metadata.ownerReferences?.length) return undefined;
  if (owner && targets.every(({ release }, index) => isSomeoneElse(owner, helmRelease(release, records[index]?.via))))
    return { type: "other-deployer", owner };
  // The hooks of earlier revisions are in no record, so here a label has to do.
  const instance = metadata.labels?.[instanceLabel] ?? metadata.labels?.release;
  if (isHookObject(metadata) && !isGuardObject(object) && instance && !going.some(({ name }) => name === instance))
    return { type: "others-hook" };
  return isSubscription(object) ? { type: "other-operator" } : undefined;
}

/** `again` gives the user's command with words added. */
export async function describeWayPast(
  client: Client,
  { kind, object }: ListedObject,
  claim: Claim,
  again: (...words: string[]) => string,
): Promise<string> {
  const { name, namespace = "" } = object.metadata;
  if (claim.type === "other-deployer" && claim.owner.deployer === "helm" && (await readableTarget(client, claim.owner)))
    return `to uninstall that release too: ${again(fullNameOf(claim.owner))}`;
  if (claim.type === "other-extension")
    return `remove that extension first, which deletes its CRDs too. See whose it is: ${kubectlOn("describe", extensionResource, claim)}`;
  if (claim.type === "other-operator")
    return `see what removing it takes: ${pluginCommand("uninstall", "--subscription", name, "-n", namespace, "--dry-run")}`;
  return `move or delete it, and run this again. See what it is: ${kubectlOn("describe", kind.resource, object.metadata)}`;
}
