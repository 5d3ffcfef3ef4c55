import { describeOwner } from "../diagnose/messages.ts";
import { exitCodes, Failure } from "../failure.ts";
import { hasStatus } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { pathOf } from "../kube/paths.ts";
import type { Manifest } from "../model/manifest.ts";
import { ownerOf } from "../model/owner.ts";
import { kubectlCommand, pluginCommand } from "../printed-commands.ts";
import type { Installation } from "./installation.ts";
import { olmGroup, type Subscription, subscriptions } from "./resources.ts";

/** A manifest that stands for a Subscription which no deployer holds. */
export async function readLoneSubscription(client: Client, name: string, namespace: string): Promise<Manifest> {
  const live = await client.find<Subscription>(pathOf(subscriptions, namespace, name)).catch((error: unknown) => {
    throw hasStatus(error, 403) ? new Failure(error.message, "Use an identity that may read Subscriptions.") : error;
  });
  const owner = live && ownerOf(olmGroup, "Subscription", live.metadata);
  if (owner)
    throw new Failure(
      `Subscription ${namespace}/${name} belongs to ${describeOwner(owner)}`,
      owner.deployer === "helm"
        ? `See what removing that takes: ${pluginCommand("uninstall", owner.name, "-n", owner.namespace, "--dry-run")}`
        : "Remove the Subscription with the tool that deployed it.",
      exitCodes.refused,
    );
  // After a killed run it may be gone. A Subscription is nearly always named after its package.
  return {
    apiVersion: subscriptions.apiVersion,
    kind: "Subscription",
    metadata: { name, namespace, creationTimestamp: live?.metadata.creationTimestamp },
    spec: { name: live?.spec?.name ?? name },
  };
}

export function isGone({ subscription, versions }: Installation): boolean {
  return !subscription && versions.length === 0;
}

export function noSuchSubscription(name: string, namespace: string): Failure {
  return new Failure(
    `there is no Subscription ${name} in namespace ${namespace}, and no CSV of that package`,
    `List them with: ${kubectlCommand("get", "subscriptions.operators.coreos.com", "-A")}`,
  );
}
