import { describe, test } from "vitest";
import { conditionsOf, create, get, kubectl, patch, remove, until } from "../support/cluster.ts";
import { scenario } from "../support/scenario.ts";
import { edit, ok, write } from "../support/tools.ts";

const guard = ["--namespace-guard"];
const labels = { carrier: "yes" };
const pod = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web" }] } };
const bodies = {
  "deployments.apps": { spec: { replicas: 0, selector: { matchLabels: labels }, template: pod } },
  "ingresses.networking.k8s.io": { spec: { defaultBackend: { service: { name: "web", port: { number: 80 } } } } },
  "statefulsets.apps": { spec: { replicas: 0, selector: { matchLabels: labels }, template: pod } },
  services: { spec: { clusterIP: "None" } },
  configmaps: {},
  persistentvolumeclaims: { spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } } },
};

/** Makes the example's operator take its finalizer off these kinds too, unless an object has the annotation `wait`. */
function serveCarriers({ chart, group }, resources) {
  const kinds = resources.map((resource) => [resource.split(".")[0], resource.split(".").slice(1).join(".")]);
  const paths = kinds.map(([plural, api]) => `${api ? `/apis/${api}` : "/api"}/v1/namespaces/\${namespace}/${plural}`);
  const loop = `
setInterval(async () => {
  for (const path of [${paths.map((path) => `\`${path}\``)}])
    for (const { metadata } of (await api("GET", path).catch(() => ({ items: [] }))).items) {
      const finalizers = metadata.finalizers?.filter((name) => name !== "${group}/carried");
      if (finalizers && Date.now() - Date.parse(metadata.deletionTimestamp) > 3000 && !metadata.annotations?.wait)
        await api("PATCH", path + "/" + metadata.name, { metadata: { finalizers, resourceVersion: metadata.resourceVersion } }).catch(() => {});
    }
}, 500);
`;
  edit(chart, "files/operator.mjs", (text) => text.replace("const caches =", `${loop}const caches =`));
  const rules = kinds.map(
    ([plural, api]) => `  - {apiGroups: ["${api}"], resources: [${plural}], verbs: [list, patch]}\n`,
  );
  edit(chart, "templates/rbac.yaml", (text) => text.replace("rules:\n", `rules:\n${rules.join("")}`));
  write(chart, { ".finalizer-guard.yaml": JSON.stringify({ carriers: resources.map((resource) => ({ resource })) }) });
}

async function installed(t, resources, options = {}) {
  const s = await scenario(t, "sdk-like", { guard, prepare: (s) => serveCarriers(s, resources), ...options });
  await s.install(s.shape.bare);
  await s.operatorReady();
  return s;
}

/** Its name sorts after the operator's, so a denial of the operator's own object would keep it from being deleted. */
async function addCarrier(t, s, resource, { name = "web", namespace = s.ns, ...metadata } = {}) {
  const finalizers = [`${s.group}/carried`];
  await create(resource, { metadata: { name, namespace, finalizers, ...metadata }, ...bodies[resource] });
  t.onTestFinished(() => patch(resource, namespace, name, { metadata: { finalizers: null } }).catch(() => {}));
}

/** The policy for carriers denies nothing in a live namespace, so the one that was made with it is probed. */
async function carrierPolicyActive(s, namespace = s.ns) {
  await until("the object is accepted", () => s.addFinalized("probe", { namespace }).catch(() => false));
  await s.finalizersOn(1);
  await s.guardActive(namespace);
  await remove(s.resource(), namespace, "probe");
  await until("the probe is gone", async () => (await s.objects()).length === 0);
}

describe.concurrent("kubectl delete namespace, with the operator's finalizer on a built-in object", () => {
  test("hangs without the guard", async (t) => {
    const s = await installed(t, ["deployments.apps"], { guard: false });
    // The finalizer must not win the race against the end of its pod.
    await addCarrier(t, s, "deployments.apps", { annotations: { wait: "yes" } });
    await remove("namespaces", undefined, s.ns);
    await s.noPods();
    await until("only the finalizer is left", async () =>
      (await conditionsOf(s.ns)).includes(`${s.group}/carried in 1`),
    );
  });

  test.for([
    ["deployments.apps", 3],
    ["ingresses.networking.k8s.io", 4],
    ["configmaps", 4],
  ])("ends with one of %s", async ([resource, major], t) => {
    const s = await installed(t, [resource], { major });
    await carrierPolicyActive(s);
    await addCarrier(t, s, resource);
    await remove("namespaces", undefined, s.ns);
    await s.namespaceGone();
  });

  test("ends with several kinds and a custom resource, after the guard was removed and made again", async (t) => {
    const resources = ["deployments.apps", "persistentvolumeclaims", "services"];
    const s = await installed(t, resources);
    await carrierPolicyActive(s);
    await ok(s.uninstall());
    await s.install(s.shape.bare);
    await s.addFinalized("slow", { spec: { cleanupSeconds: 3 } });
    await s.finalizersOn(1);
    await s.guardActive();
    for (const resource of resources) await addCarrier(t, s, resource);
    await remove("namespaces", undefined, s.ns);
    await s.namespaceGone();
  });

  test("ends with two operators that each need the kind which the other marks, one guarded by `protect`", async (t) => {
    const s = await installed(t, ["deployments.apps"]);
    const second = await scenario(t, "sdk-like", { guard: false, prepare: (s) => serveCarriers(s, ["services"]) });
    await ok(s.helm(["install", "second", second.chart, ...second.shape.bare]));
    await s.operatorReady(s.ns, "second-operator");
    const config = ["--config", `${second.chart}/.finalizer-guard.yaml`];
    const { stdout: input } = await ok(s.plugin(["protect", "second", ...config]));
    await ok(kubectl(["create", "--validate=false", "-f", "-"], { input }));
    t.onTestFinished(() => kubectl(["delete", "--ignore-not-found", "-f", "-"], { input }));
    await carrierPolicyActive(second, s.ns);
    await addCarrier(t, s, "deployments.apps");
    await addCarrier(t, second, "services", { namespace: s.ns });
    await remove("namespaces", undefined, s.ns);
    await s.namespaceGone();
  });

  test("ends with an operator that is a StatefulSet, as its carrier is", async (t) => {
    const prepare = (s) => {
      serveCarriers(s, ["statefulsets.apps"]);
      edit(s.chart, "templates/operator.yaml", (text) => text.replace("kind: Deployment", "kind: StatefulSet"));
    };
    const s = await scenario(t, "sdk-like", { guard, prepare });
    await s.install(s.shape.bare);
    await carrierPolicyActive(s);
    await addCarrier(t, s, "statefulsets.apps");
    await remove("namespaces", undefined, s.ns);
    await s.namespaceGone();
  });

  test("of another namespace keeps only its ConfigMaps and Secrets, if the operator's rights are cluster-wide", async (t) => {
    const resource = "ingresses.networking.k8s.io";
    const prepare = ({ chart }) => write(chart, { ".finalizer-guard.yaml": `carriers: [{resource: ${resource}}]` });
    const s = await scenario(t, "kiali-like", { guard, prepare });
    const tenant = await s.namespace("tenant");
    await s.install(s.shape.bare);
    await carrierPolicyActive(s, tenant);
    await addCarrier(t, s, resource, { namespace: tenant });
    await addCarrier(t, s, "services", { namespace: tenant, finalizers: [] });
    await create("secrets", { metadata: { name: "login", namespace: tenant } });
    await remove("namespaces", undefined, tenant);
    await until("the Secret is held", async () =>
      /secrets [^,]* one of the ingresses/.test(await conditionsOf(tenant)),
    );
    t.expect(await get("services", tenant, "web")).toBeUndefined();
    await patch(resource, tenant, "web", { metadata: { finalizers: null } });
    await s.namespaceGone(tenant);
  });

  test("is not held by someone else's finalizer", async (t) => {
    const s = await installed(t, ["deployments.apps"]);
    await carrierPolicyActive(s);
    await addCarrier(t, s, "deployments.apps", { finalizers: [`${s.group}/carried`, `not${s.group}/theirs`] });
    await remove("namespaces", undefined, s.ns);
    await s.noPods();
    await until("the rest goes", async () => !(await get("serviceaccounts", s.ns, "rel-operator")));
    t.expect((await get("deployments.apps", s.ns, "web")).metadata.finalizers).toEqual([`not${s.group}/theirs`]);
  });

  test("while it is held, the namespace and doctor say why, and the guard can be lifted", async (t) => {
    const s = await installed(t, ["deployments.apps"]);
    await carrierPolicyActive(s);
    t.expect((await s.plugin(["doctor"])).stdout).not.toContain("[leftover-policy]");
    await addCarrier(t, s, "deployments.apps", { annotations: { wait: "yes" } });
    await remove("namespaces", undefined, s.ns);
    const cause = `one of the deployments.apps still has the finalizer ${s.group}/carried`;
    const [, command] = await until("the conditions say why", async () =>
      new RegExp(`${cause}. To lift this guard: kubectl ([\\w\\s./=-]+)`).exec(await conditionsOf(s.ns)),
    );
    // The operator's Deployment has gone with the carrier's kind, and its pod has not.
    const { stdout } = await until("doctor says why", () =>
      s.plugin(["doctor"]).then((result) => result.stdout.includes(cause) && result.stdout.includes("/web") && result),
    );
    t.expect(stdout).toContain(`Deployment ${s.ns}/web`);
    t.expect(stdout).toContain("kubectl logs pod/rel-operator-");
    t.expect(stdout).not.toMatch(/operator-gone|leftover-policy/);
    t.expect(stdout).toContain(`lift the namespace guard: kubectl ${command}`);
    await ok(kubectl(command.split(" ")));
    await s.noPods();
  });
});
