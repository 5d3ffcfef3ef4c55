import { mapParallel } from "../../src/collections.ts";
import { scenario } from "./scenario.ts";

export const spared = ["dashboards/kept", "servers/kept"];

/** A release with `amount` more objects to drain, and two that must survive. */
export async function crowdedRelease(t, amount, { cleanupSeconds = 0, guard = false } = {}) {
  const s = await scenario(t, "grafana-like", { guard });
  await s.install();
  const annotations = { "helm.sh/resource-policy": "keep" };
  await s.add("servers", "kept", { annotations, labels: { dashboards: "kept" } });
  await s.add("dashboards", "kept", {
    annotations,
    spec: { instanceSelector: { matchLabels: { dashboards: "kept" } } },
  });
  await mapParallel(
    Array.from({ length: amount }, (_, index) => `d${index}`),
    8,
    (name) => s.addFinalized(name, { spec: { cleanupSeconds } }),
  );
  await Promise.all([s.finalizersOn(amount + 3), s.operatorReady()]);
  return s;
}
