import type { Switch } from "../../chart/crd-switches.ts";
import { withSchemas } from "../../helm/parse-manifests.ts";
import type { ServiceName } from "../../model/kube-object.ts";
import { hookEvents, isKind, listOf, type Manifest } from "../../model/manifest.ts";
import { isInCrdsFolder } from "../../model/manifest-source.ts";
import { resourcePolicy } from "../../model/owner.ts";
import type { RecordedAs } from "../../model/record.ts";

export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema | null>;
  items?: Schema;
  additionalProperties?: Schema | boolean | null;
  "x-kubernetes-preserve-unknown-fields"?: boolean;
}

type Subresources = { status?: object | null } | null;

interface CrdSpec {
  group?: string;
  scope?: string;
  names?: { plural?: string; kind?: string };
  version?: string;
  validation?: { openAPIV3Schema?: Schema };
  subresources?: Subresources;
  versions?: { name: string; storage?: boolean; subresources?: Subresources; schema?: { openAPIV3Schema?: Schema } }[];
  conversion?: { strategy?: string; webhook?: { clientConfig?: { service?: ServiceName } } };
}

export interface Crd {
  resource: string;
  group: string;
  kind: string;
  namespaced: boolean;
  storedVersion?: string;
  schema?: Schema;
  /** It has the subresource, so some controller is meant to report on its objects. */
  hasStatus?: boolean;
  conversionService?: ServiceName;
  /** Helm deletes it with the release. */
  goes: boolean;
  /** The values that make the chart render it, if it does not with those given. */
  switchedOnBy?: Switch;
  manifest: Manifest;
}

function isCrd(manifest: Manifest): boolean {
  return isKind(manifest, "apiextensions.k8s.io", "CustomResourceDefinition");
}

/** Helm deletes all that it rendered from templates, except hooks and what has a resource policy. */
export function goesWithRelease(manifest: Manifest): boolean {
  return recordingOf(manifest) === "deleted";
}

/** Nothing for what is in a `crds/` folder, which is no part of a release. */
export function recordingOf(manifest: Manifest): RecordedAs | undefined {
  const top = { ...manifest, metadata: manifest.list ?? manifest.metadata };
  if (isInCrdsFolder(manifest)) return undefined;
  if (hookEvents(top).length > 0) return "hook";
  return top.metadata.annotations?.[resourcePolicy] === undefined ? "deleted" : "kept";
}

export function crdsIn(manifests: Manifest[]): Crd[] {
  const crds = new Map<string, Crd>();
  for (const manifest of manifests.filter(isCrd)) {
    const spec = (manifest.spec ?? {}) as CrdSpec;
    const { plural, kind } = spec.names ?? {};
    if (!plural || !kind || !spec.group) continue;
    const versions = listOf(spec.versions);
    const stored = versions.find(({ storage }) => storage) ?? versions[0];
    const resource = `${plural}.${spec.group}`;
    if (crds.get(resource)?.goes) continue;
    crds.set(resource, {
      resource,
      group: String(spec.group),
      kind: String(kind),
      namespaced: spec.scope !== "Cluster",
      storedVersion: stored?.name ?? spec.version,
      schema: stored?.schema?.openAPIV3Schema ?? spec.validation?.openAPIV3Schema,
      hasStatus: Boolean((stored?.subresources ?? spec.subresources)?.status),
      conversionService:
        spec.conversion?.strategy === "Webhook" ? spec.conversion.webhook?.clientConfig?.service : undefined,
      goes: goesWithRelease(manifest),
      manifest,
    });
  }
  return [...crds.values()];
}

/** A CRD's schema, even if the manifests were parsed without. */
export function schemaOf({ schema, manifest }: Crd): Schema | undefined {
  return schema ?? crdsIn([withSchemas(manifest)])[0]?.schema;
}
