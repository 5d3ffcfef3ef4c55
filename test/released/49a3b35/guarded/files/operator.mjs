// A Dashboard is removed through the Server that it selects. The Server has no finalizer, so nothing holds it back.
import { api, backend, finalizing, pathOf } from "./controller.mjs";

const apiVersion = "grafana-like.example.com/v1";
const dashboards = backend("dashboard");

await finalizing({
  apiVersion,
  plural: "dashboards",
  finalizer: "grafana-like.example.com/cleanup",
  setUp: dashboards.add,
  cleanUp: async (dashboard) => {
    const selector = Object.entries(dashboard.spec.instanceSelector.matchLabels).map((pair) => pair.join("="));
    const { items } = await api("GET", `${pathOf(apiVersion, "servers")}?labelSelector=${selector}`);
    if (items.length === 0) throw new Error(`no Server matches ${selector}`);
    await dashboards.remove(dashboard);
  },
});
