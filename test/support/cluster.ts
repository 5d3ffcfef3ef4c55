import { Agent } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { KubeConfig } from "@kubernetes/client-node";
import { hasStatus } from "../../src/kube/api-error.ts";
import { Client } from "../../src/kube/client.ts";
import { Discovery } from "../../src/kube/discovery.ts";
import { pathOf } from "../../src/kube/paths.ts";
import { ok, run } from "./tools.ts";

export const kubeconfig = process.env.FINALIZER_GUARD_TEST_KUBECONFIG;
if (!kubeconfig) throw new Error("Run the cluster tests with `npm test`; they never use the ambient kubeconfig.");

export const config = new KubeConfig();
config.loadFromFile(kubeconfig);
const options = { headers: {} };
await config.applyToHTTPSOptions(options);
const agent = new Agent({ ca: options.ca, cert: options.cert, key: options.key, keepAlive: true });
export const connection = {
  server: config.getCurrentCluster().server,
  authorize: async () => ({ agent, headers: options.headers }),
};
export const client = new Client(connection);

export const kubectl = (args, options) =>
  run("kubectl", args, { ...options, env: { KUBECONFIG: kubeconfig, ...options?.env } });

/** Polls until `probe` gives something true, and returns that. */
export async function until(what, probe, seconds = 120) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(300)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting until ${what}`);
}

const known = new Map();
async function served(resource) {
  if (!known.get(resource)) known.set(resource, await new Discovery().resolve(client, resource));
  return known.get(resource);
}

export async function list(resource, namespace, query) {
  const kind = await served(resource);
  if (!kind) return [];
  return client
    .list(pathOf(kind, namespace), (object) => object, { query })
    .catch((error) => {
      if (hasStatus(error, 404)) return [];
      throw error;
    });
}

export async function get(resource, namespace, name) {
  const kind = await served(resource);
  return kind && client.find(pathOf(kind, namespace, name));
}

export async function create(resource, object) {
  const kind = await until(`${resource} is served`, () => served(resource));
  return client.request("POST", pathOf(kind, object.metadata.namespace), {
    body: { apiVersion: kind.apiVersion, kind: kind.kind, ...object },
  });
}

export async function patch(resource, namespace, name, body) {
  return client.request("PATCH", pathOf(await served(resource), namespace, name), {
    body,
    contentType: "application/merge-patch+json",
  });
}

export async function remove(resource, namespace, name) {
  const kind = await served(resource);
  await client
    .request("DELETE", pathOf(kind, namespace, name), { body: { propagationPolicy: "Background" } })
    .catch((error) => {
      if (!hasStatus(error, 404, 409)) throw error;
    });
}

/** What the namespace controller says of a namespace that it cannot delete yet, a line for each cause. */
export async function conditionsOf(namespace) {
  const conditions = (await get("namespaces", undefined, namespace))?.status.conditions ?? [];
  return conditions
    .flatMap(({ status, reason, message }) => (status === "True" ? `${reason}: ${message}` : []))
    .join("\n");
}

export const crds = "customresourcedefinitions.apiextensions.k8s.io";
export const clusterRoles = "clusterroles.rbac.authorization.k8s.io";
export const clusterRoleBindings = "clusterrolebindings.rbac.authorization.k8s.io";

/** Not `kubectl wait`, which fails on a CRD that has no conditions yet, and returns before discovery lists it. */
export async function applyCrds(chart) {
  const { stdout } = await ok(kubectl(["apply", "--validate=false", "-f", `${chart}/crds`, "-o", "name"]));
  for (const line of stdout.split("\n")) await until(`${line} is served`, () => served(line.split("/")[1]));
}

export async function createCrd(group, kind, spec = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v1", served: true, storage: true, schema }];
  await create(crds, {
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: "Namespaced", names: { kind, plural }, versions, ...spec },
  });
  await until(`${plural} are served`, () => served(`${plural}.${group}`));
  return `${plural}.${group}`;
}
