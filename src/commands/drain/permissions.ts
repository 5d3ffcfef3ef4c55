import { unique, uniqueBy } from "../../collections.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import { Failure } from "../../failure.ts";
import { describeRight, lacking, type Right } from "../../kube/access.ts";
import type { Client } from "../../kube/client.ts";
import type { Installation } from "../../olm/installation.ts";
import { indent } from "../../text.ts";
import { withServedKinds } from "./live-crds.ts";
import { goingObjects, type Target } from "./target.ts";

export async function requireRights(client: Client, rights: Right[]): Promise<void> {
  const missing = await lacking(client, rights);
  if (missing.length > 0) throw missingRights(missing);
}

export function missingRights(missing: Right[]): Failure {
  const lines = ["missing permissions:", ...unique(missing.map(describeRight)).map(indent)];
  return new Failure(lines.join("\n"), "Have them granted, or use another identity.");
}

export function rightsToDrain({ going }: Assessment): Right[] {
  const rights = going
    .filter(({ verdict }) => verdict === "delete")
    .map(({ item: { resource, namespace } }) => ({ verb: "delete", resource, namespace }));
  return uniqueBy(rights, describeRight);
}

/** What the steps after the drain need, so that no drain is followed by a refusal. */
export async function rightsToUninstall(
  client: Client,
  target: Target,
  installations: Installation[],
): Promise<Right[]> {
  const releaseNamespace = target.release.namespace;
  const objects = await withServedKinds(client, goingObjects(target));
  const storage = {
    "": "secrets",
    secret: "secrets",
    secrets: "secrets",
    configmap: "configmaps",
    configmaps: "configmaps",
  }[process.env.HELM_DRIVER ?? ""];
  const byKind = objects.map(({ kind, manifest }) => ({
    verb: "delete",
    resource: kind.resource,
    namespace: kind.namespaced ? (manifest.metadata.namespace ?? releaseNamespace) : undefined,
  }));
  return [
    ...byKind,
    ...(target.stored && storage
      ? ["update", "delete"].map((verb) => ({ verb, resource: storage, namespace: releaseNamespace }))
      : []),
    ...installations.flatMap(({ planned: { namespace } }) =>
      ["subscriptions", "clusterserviceversions"].map((plural) => ({
        verb: "delete",
        resource: `${plural}.operators.coreos.com`,
        namespace,
      })),
    ),
  ];
}
