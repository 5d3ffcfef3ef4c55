import { describe } from "vitest";
import { parseConfig } from "../../../src/chart/config.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { printedCommand, runAsPrinted } from "../../support/printed.ts";
import { edit, helms, ok, read, write } from "../../support/tools.ts";
import { toVerify } from "../../support/verify.ts";

/** A Dashboard needs some Server, and neither schema nor object says so. The release's Ingress gets a finalizer too. */
function hideOrder({ chart, group, id }) {
  edit(chart, "crds/dashboards.yaml", (text) => text.replace(/ +instanceSelector:[\s\S]*?(?= +protected:)/, ""));
  edit(chart, "templates/rbac.yaml", (text) =>
    text.replace(
      "rules:\n",
      "$&  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [list, watch, create, patch]}\n",
    ),
  );
  write(chart, {
    "templates/resources.yaml": [
      `{apiVersion: ${group}/v1, kind: Server, metadata: {name: main}, spec: {}}`,
      `{apiVersion: ${group}/v1, kind: Dashboard, metadata: {name: latency}, spec: {cleanupSeconds: 1}}`,
      `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, labels: {edge: ${id}}},
        spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}`,
    ].join("\n---\n"),
    "files/operator.mjs": `
      import { api, finalizing, pathOf } from "./controller.mjs";
      const [apiVersion, nothing] = ["${group}/v1", async () => {}];
      const own = { apiVersion, finalizer: "${group}/cleanup", setUp: nothing, cleanUp: nothing };
      const throughServer = async () => {
        if ((await api("GET", pathOf(apiVersion, "servers"))).items.length === 0) throw new Error("there is no Server");
      };
      await Promise.all([
        finalizing({ ...own, plural: "servers" }),
        finalizing({ ...own, plural: "dashboards", cleanUp: throughServer }),
        finalizing({ ...own, apiVersion: "networking.k8s.io/v1", plural: "ingresses", query: "?labelSelector=edge=${id}", finalizer: "edge.${id}.org/route" }),
      ]);`,
    ".finalizer-guard.yaml": "# Dashboards are worth keeping.\nscope: release\n",
  });
}

describe.concurrent("an order that no schema shows", () => {
  for (const major of helms)
    inTurn(major)(`Helm ${major}: verify fails, until --learn and inject have mended it`, async (t) => {
      const s = await toVerify(t, "grafana-like", { major, prepare: hideOrder, guard: [] });
      const failed = await s.report("--set", "finalizerGuard.timeoutSeconds=15");
      t.expect(failed, failed.stderr).toMatchObject({
        exitCode: 2,
        errors: [`object-hangs Dashboard/latency ${s.group}/cleanup`, `uninstall-fails Chart/${s.id}`],
      });
      t.expect(failed.findings.find(({ rule }) => rule === "object-hangs").message).toContain("there is no Server");

      const learnt = await ok(runAsPrinted(printedCommand(failed.findings[0].remedy, "--learn"), { major }));
      t.expect(learnt.stdout).toContain(`+  - [dashboards.${s.group}, servers.${s.group}]`);
      t.expect(read(s.chart, ".finalizer-guard.yaml")).toContain("# Dashboards are worth keeping.");
      t.expect(parseConfig(read(s.chart, ".finalizer-guard.yaml"))).toEqual({
        scope: "release",
        order: [[`dashboards.${s.group}`, `servers.${s.group}`]],
        carriers: [{ resource: "ingresses.networking.k8s.io", finalizers: [`edge.${s.id}.org/route`] }],
      });

      await ok(runAsPrinted(printedCommand(learnt.stderr, "inject"), { major }));
      const passed = await s.report();
      t.expect(passed, passed.stderr).toMatchObject({ exitCode: 0, proved: true, errors: [] });
      t.expect(passed.finalized.map(({ kind }) => kind).sort()).toEqual(["Dashboard", "Ingress", "Server"]);
      t.expect(await s.traces()).toEqual([]);
    });
});
