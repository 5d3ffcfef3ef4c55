// Each Broker gets a topic operator: a Deployment that the Broker owns, and that goes with it.
import { api, create, forEach, pathOf } from "./controller.mjs";

const apiVersion = "strimzi-like.example.com/v1";
const own = await api(
  "GET",
  pathOf("apps/v1", "deployments", { namespace: process.env.POD_NAMESPACE, name: process.env.OPERATOR_NAME }),
);
const served = new Set();

await forEach(apiVersion, "brokers", async ({ metadata: { name, namespace, uid, deletionTimestamp } }) => {
  if (served.has(uid) || deletionTimestamp) return;
  const labels = { "strimzi-like.example.com/topic-operator": name };
  const pod = structuredClone(own.spec.template.spec);
  const [container] = pod.containers;
  container.name = "topic-operator";
  container.command = ["node", "/operator/topic-operator.mjs", name];
  container.env = [
    ...container.env.filter((variable) => variable.name !== "WATCH_NAMESPACE"),
    { name: "WATCH_NAMESPACE", value: namespace },
  ];
  // The pod runs beside its Broker, so it needs the account and the scripts there.
  if (namespace !== own.metadata.namespace) {
    const scripts = pod.volumes[0].configMap.name;
    const { data } = await api("GET", `/api/v1/namespaces/${own.metadata.namespace}/configmaps/${scripts}`);
    await create(`/api/v1/namespaces/${namespace}/configmaps`, { metadata: { name: scripts }, data });
  }
  await create(pathOf("apps/v1", "deployments", { namespace }), {
    metadata: {
      name: `${name}-topic-operator`,
      ownerReferences: [{ apiVersion, kind: "Broker", name, uid, controller: true }],
    },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  });
  served.add(uid);
});
