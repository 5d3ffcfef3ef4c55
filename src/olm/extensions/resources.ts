import type { KubeObject, Metadata, ObjectName } from "../../model/kube-object.ts";
import { isKind } from "../../model/manifest.ts";

export const extensionGroup = "olm.operatorframework.io";
export const extensionKind = "ClusterExtension";

export const clusterExtensions = { apiVersion: `${extensionGroup}/v1`, plural: "clusterextensions" };
export const extensionResource = `${clusterExtensions.plural}.${extensionGroup}`;

/** What can own an extension's objects. operator-controller 1.9 renamed its revisions to object sets. */
export function extensionOwners(): string[] {
  return [extensionResource, `clusterobjectsets.${extensionGroup}`, `clusterextensionrevisions.${extensionGroup}`];
}

const [kindLabel, nameLabel] = [`${extensionGroup}/owner-kind`, `${extensionGroup}/owner-name`];

export type ClusterExtension = KubeObject<{
  namespace?: string;
  source?: { catalog?: { packageName?: string } };
  config?: { inline?: { watchNamespace?: string } };
}>;

export function isClusterExtension(object: KubeObject): boolean {
  return isKind(object, extensionGroup, extensionKind);
}

/** An extension stands in for its operator until that is looked up. */
export function isExtension({ kind }: Pick<ObjectName, "kind">): boolean {
  return kind === extensionKind;
}

/** The label selector for all that OLM has installed for an extension. */
export function installedBy(extension: string): string {
  return `${kindLabel}=${extensionKind},${nameLabel}=${extension}`;
}

/** The name of the extension for which OLM installed an object. */
export function extensionOf({ labels = {} }: Metadata): string | undefined {
  return labels[kindLabel] === extensionKind ? labels[nameLabel] : undefined;
}

/** Nothing means the whole cluster. Earlier versions of operator-controller read an annotation. */
export function watchNamespaceOf({ metadata, spec }: ClusterExtension): string | undefined {
  const given = spec?.config?.inline?.watchNamespace || metadata.annotations?.[`${extensionGroup}/watch-namespace`];
  return given ? String(given) : undefined;
}
