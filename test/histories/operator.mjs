// Runs in the operator's pod. It puts a finalizer on Vats and on labelled ConfigMaps, and writes into the ledger, a
// ConfigMap that belongs to no release, before it takes one off.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const { GROUP, WATCH_NAMESPACE, KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
const finalizer = `${GROUP}/cleanup`;
const account = (file) => readFileSync(`/var/run/secrets/kubernetes.io/serviceaccount/${file}`, "utf8");
const agent = new Agent({ ca: account("ca.crt"), keepAlive: true });
const headers = { authorization: `Bearer ${account("token")}`, "content-type": "application/merge-patch+json" };

const send = (method, path, body) =>
  new Promise((resolve, reject) =>
    request({ host, port, method, path, agent, headers }, resolve).on("error", reject).end(JSON.stringify(body)),
  );

/** After a conflict the watch brings the newer object, so only other failures are tried again. */
async function patch(path, body) {
  for (; ; await sleep(500)) {
    const response = await send("PATCH", path, body).catch(() => {});
    response?.resume();
    if ([200, 404, 409].includes(response?.statusCode)) return;
  }
}

async function reconcile(path, { uid, resourceVersion, deletionTimestamp, finalizers = [] }) {
  const set = (finalizers) => patch(path, { metadata: { resourceVersion, finalizers } });
  if (!deletionTimestamp && !finalizers.includes(finalizer)) await set([...finalizers, finalizer]);
  if (deletionTimestamp && finalizers.includes(finalizer)) {
    // Long enough to lose the race against a Helm that does not wait.
    await sleep(1000);
    await patch(`/api/v1/namespaces/${account("namespace")}/configmaps/ledger`, { data: { [uid]: "cleaned up" } });
    await set(finalizers.filter((name) => name !== finalizer));
  }
}

async function watch(api, plural, query = "") {
  const collection = WATCH_NAMESPACE ? `${api}/namespaces/${WATCH_NAMESPACE}/${plural}` : `${api}/${plural}`;
  for (; ; await sleep(1000)) {
    try {
      const input = await send("GET", `${collection}?watch=1&resourceVersion=0${query}`);
      for await (const line of createInterface({ input })) {
        const { type, object } = JSON.parse(line);
        if (type !== "ADDED" && type !== "MODIFIED") continue;
        reconcile(`${api}/namespaces/${object.metadata.namespace}/${plural}/${object.metadata.name}`, object.metadata);
      }
    } catch {
      // The CRD or the role is not there yet, or no longer.
    }
  }
}

process.on("SIGTERM", () => process.exit());
watch(`/apis/${GROUP}/v1`, "vats");
watch("/api/v1", "configmaps", `&labelSelector=${GROUP}/carrier`);
