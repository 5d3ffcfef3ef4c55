import { splitResource } from "../model/kube-object.ts";
import type { Client } from "./client.ts";
import { metadataAccept } from "./client.ts";
import type { Endpoint } from "./paths.ts";
import { crds, pathOf } from "./paths.ts";

export interface ServedKind extends Endpoint {
  resource: string;
  kind: string;
  namespaced: boolean;
}

export interface ResourceList {
  resources?: { name: string; kind: string; namespaced: boolean; verbs?: string[] }[];
}

/** Finds kinds one group at a time, so that a dead APIService elsewhere does no harm. */
export class Discovery {
  readonly #documents = new Map<string, Promise<unknown>>();

  /** Asking for the stored version, if it is served, keeps a conversion webhook out of the way. */
  async resolve(client: Client, resource: string, storedVersion?: string): Promise<ServedKind | undefined> {
    const { plural, group } = splitResource(resource);
    const versions = await this.versions(client, group);
    for (const version of storedVersion && versions.includes(storedVersion) ? [storedVersion, ...versions] : versions) {
      const apiVersion = group ? `${group}/${version}` : version;
      const list = await this.#read<ResourceList>(
        client,
        group ? `/apis/${encodeURIComponent(group)}/${version}` : "/api/v1",
      );
      const found = list?.resources?.find(({ name }) => name === plural);
      if (found) return { resource, apiVersion, plural, kind: found.kind, namespaced: found.namespaced };
    }
    return undefined;
  }

  forget(): void {
    this.#documents.clear();
  }

  async versions(client: Client, group: string): Promise<string[]> {
    if (!group) return ["v1"];
    const found = await this.#read<{ versions?: { version: string }[] }>(client, `/apis/${encodeURIComponent(group)}`);
    return found?.versions?.map(({ version }) => version) ?? [];
  }

  #read<T>(client: Client, path: string): Promise<T | undefined> {
    const document = this.#documents.get(path) ?? client.find<T>(path);
    this.#documents.set(path, document);
    return document as Promise<T | undefined>;
  }
}

/** Discovery lags behind the CRDs, most of all while the API server starts. */
export function crdExists(client: Client, resource: string, once: boolean): Promise<boolean> {
  return client.find(pathOf(crds, undefined, resource), { accept: metadataAccept(), once }).then(Boolean);
}
