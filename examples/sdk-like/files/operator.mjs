// As the Operator SDK scaffolds it: it leads by a Lease, and ends when it loses that.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { api, backend, create, finalizing, pathOf } from "./controller.mjs";

const { HOSTNAME: identity, POD_NAMESPACE: namespace, LEASE_NAME: name } = process.env;
const leases = pathOf("coordination.k8s.io/v1", "leases", { namespace });
const leaseSeconds = 15;

async function lead() {
  const spec = { holderIdentity: identity, renewTime: new Date().toISOString().replace("Z", "000Z") };
  const lease = await api("GET", `${leases}/${name}`, undefined, [404]);
  if (!lease) return create(leases, { metadata: { name }, spec });
  const free =
    lease.spec.holderIdentity === identity || Date.now() - Date.parse(lease.spec.renewTime) > leaseSeconds * 1000;
  return (
    free &&
    api("PATCH", `${leases}/${name}`, { metadata: { resourceVersion: lease.metadata.resourceVersion }, spec }, [409])
  );
}

if (existsSync("/tls/tls.key")) {
  createServer({ key: readFileSync("/tls/tls.key"), cert: readFileSync("/tls/tls.crt") }, async (request, response) => {
    const { apiVersion, kind, request: review } = await json(request);
    // A new connection for each review, so that a lost endpoint shows at once.
    response.writeHead(200, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify({ apiVersion, kind, response: { uid: review.uid, allowed: true } }));
  }).listen(9443);
}

while (!(await lead())) await sleep(1000);
setInterval(async () => (await lead().catch(() => false)) || process.exit(1), 2000);

const caches = backend("cache");
await finalizing({
  apiVersion: "sdk-like.example.com/v1",
  plural: "caches",
  finalizer: "sdk-like.example.com/finalizer",
  setUp: caches.add,
  cleanUp: caches.remove,
});
