// A small polling controller. Each example has a copy, so that its folder is a whole chart.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";

const account = "/var/run/secrets/kubernetes.io/serviceaccount";
const agent = new Agent({ ca: readFileSync(`${account}/ca.crt`), keepAlive: true, maxSockets: 16 });
const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port, WATCH_NAMESPACE: watched = "" } = process.env;
process.on("SIGTERM", () => process.exit(0));

/** The answer's body, or nothing if its status is one of `tolerated`. */
export function api(method, path, body, tolerated = []) {
  const headers = {
    authorization: `Bearer ${readFileSync(`${account}/token`, "utf8")}`,
    "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
    "user-agent": "example-operator",
  };
  return new Promise((resolve, reject) => {
    const answer = async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      if (tolerated.includes(response.statusCode)) return undefined;
      if (response.statusCode >= 300)
        throw new Error(`${method} ${path}: ${response.statusCode} ${text.slice(0, 300)}`);
      return JSON.parse(text);
    };
    request({ host, port, method, path, headers, agent }, (response) => answer(response).then(resolve, reject))
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

export const create = (collection, object) => api("POST", collection, object, [409]);
export const remove = (path) => api("DELETE", path, undefined, [404]);

export function pathOf(apiVersion, plural, { namespace, name } = {}) {
  return ["/apis", apiVersion, namespace && `namespaces/${namespace}`, plural, name].filter(Boolean).join("/");
}

/** Calls `step` for every object of a kind, for ever. */
export async function forEach(apiVersion, plural, step, query = "") {
  const report = (error) => console.error(error.message);
  for (;;) {
    for (const namespace of watched.split(",")) {
      const list = await api("GET", pathOf(apiVersion, plural, { namespace }) + query).catch(report);
      await Promise.all((list?.items ?? []).map((object) => step(object).catch(report)));
    }
    await sleep(400);
  }
}

/** Gives every object a finalizer and calls `setUp`; after its deletion, calls `cleanUp` and takes the finalizer off. */
export function finalizing({ apiVersion, plural, finalizer, setUp, cleanUp, query }) {
  const step = async (object) => {
    const { finalizers = [], deletionTimestamp, resourceVersion, namespace, name } = object.metadata;
    const path = pathOf(apiVersion, plural, object.metadata);
    const setFinalizers = (list) => api("PATCH", path, { metadata: { resourceVersion, finalizers: list } }, [404, 409]);
    if (!deletionTimestamp && !finalizers.includes(finalizer)) {
      await setUp(object);
      await setFinalizers([...finalizers, finalizer]);
    } else if (deletionTimestamp && finalizers.includes(finalizer)) {
      try {
        await sleep((object.spec?.cleanupSeconds ?? 0) * 1000);
        if (object.spec?.protected) throw new Error("spec.protected is set");
        await cleanUp(object);
      } catch ({ message }) {
        const conditions = [{ type: "Ready", status: "False", reason: "CleanupFailed", message }];
        if (object.status?.conditions?.[0]?.message !== message)
          await api("PATCH", `${path}/status`, { status: { conditions } });
        return;
      }
      await setFinalizers(finalizers.filter((other) => other !== finalizer));
      console.log(`finalized ${plural} ${namespace}/${name}`);
    }
  };
  return forEach(apiVersion, plural, step, query);
}

/** Stands for the outside system that a real finalizer cleans up: one ConfigMap for each object. */
export function backend(prefix) {
  const collection = `/api/v1/namespaces/${process.env.BACKEND_NAMESPACE}/configmaps`;
  const nameOf = ({ metadata }) => `${prefix}.${metadata.namespace}.${metadata.name}`;
  return {
    add: (object) => create(collection, { metadata: { name: nameOf(object), labels: { backend: prefix } } }),
    remove: (object) => remove(`${collection}/${nameOf(object)}`),
  };
}
