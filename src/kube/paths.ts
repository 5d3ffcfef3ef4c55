import type { Item } from "../model/item.ts";
import { splitResource } from "../model/kube-object.ts";

/** A served kind: enough to build its URLs. */
export interface Endpoint {
  apiVersion: string;
  plural: string;
}

export function pathOf({ apiVersion, plural }: Endpoint, namespace?: string, name?: string): string {
  const parts = [
    ...apiVersion.split("/"),
    ...(namespace ? ["namespaces", namespace] : []),
    plural,
    ...(name ? [name] : []),
  ];
  return `/${apiVersion.includes("/") ? "apis" : "api"}/${parts.map(encodeURIComponent).join("/")}`;
}

export function pathOfItem({ apiVersion, resource, namespace, name }: Item): string {
  return pathOf({ apiVersion, plural: splitResource(resource).plural }, namespace, name);
}

export function endpoint(apiVersion: string, plural: string): Endpoint {
  return { apiVersion, plural };
}

export const crds = endpoint("apiextensions.k8s.io/v1", "customresourcedefinitions");
export const namespaces = endpoint("v1", "namespaces");
export const configMaps = endpoint("v1", "configmaps");
export const events = endpoint("v1", "events");
export const pods = endpoint("v1", "pods");
export const jobs = endpoint("batch/v1", "jobs");

/** Deployments, StatefulSets and DaemonSets. */
export function workloads(kind: string): Endpoint {
  return endpoint("apps/v1", `${kind.toLowerCase()}s`);
}
