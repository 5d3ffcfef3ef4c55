import { ApiError, hasStatus } from "../../kube/api-error.ts";
import type { Client, ListOptions } from "../../kube/client.ts";

/**
 * A list that a drain can do without, if it says so. Nothing if it is forbidden, or if the API behind it is down. Any
 * other fault is tried again as patiently as for every list, and then throws.
 */
export async function listIfAllowed<T, R>(
  client: Client,
  path: string,
  reduce: (object: T) => R,
  options: ListOptions = {},
): Promise<R[] | undefined> {
  try {
    return await client.list(path, reduce, { ...options, once: true });
  } catch (error) {
    if (hasStatus(error, 404, 405)) return [];
    // Only an API that another server provides can be down alone.
    const aggregated =
      hasStatus(error, 0, 503) &&
      /^\/apis\/(?!(rbac\.authorization|apiextensions|networking|storage)\.k8s\.io)[^/]*\./.test(path);
    if (hasStatus(error, 403) || aggregated || (error instanceof ApiError && error.refusedBy)) return undefined;
    return client.list(path, reduce, options);
  }
}
