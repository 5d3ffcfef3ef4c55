// Serves the Topics of one Broker. Once that Broker is gone, nothing runs their finalizers.
import { api, backend, finalizing, pathOf } from "./controller.mjs";

const apiVersion = "strimzi-like.example.com/v1";
const broker = process.argv[2];
const topics = backend("topic");

await finalizing({
  apiVersion,
  plural: "topics",
  query: `?labelSelector=strimzi-like.example.com/cluster=${broker}`,
  finalizer: "strimzi-like.example.com/topic-operator",
  setUp: topics.add,
  cleanUp: async (topic) => {
    const found = await api(
      "GET",
      pathOf(apiVersion, "brokers", { namespace: topic.metadata.namespace, name: broker }),
      undefined,
      [404],
    );
    if (!found) throw new Error(`Broker ${broker} is gone`);
    await topics.remove(topic);
  },
});
