import { describe, test } from "vitest";
import { applyCrds, create, kubectl, list } from "../../support/cluster.ts";
import { said, scenario, typeWayOn } from "../../support/scenario.ts";
import { edit, helms, ok } from "../../support/tools.ts";

const roles = "roles.rbac.authorization.k8s.io";

/** The cluster's admin makes the CRD and the operator's RBAC. The user administers one namespace, and installs. */
async function installedByNamespaceAdmin(t, major, verbs) {
  const s = await scenario(t, "sdk-like", {
    major,
    prepare({ chart }) {
      edit(chart, "values.yaml", (text) => `${text}rbac:\n  create: true\n`);
      edit(chart, "templates/rbac.yaml", (text) => `{{- if .Values.rbac.create }}\n${text}{{- end }}\n`);
    },
  });
  await applyCrds(s.chart);
  const { stdout } = await ok(s.helm(["template", "rel", s.chart, "--show-only", "templates/rbac.yaml"]));
  const input = stdout.replace("[get, list, watch, patch]", verbs);
  await ok(kubectl(["apply", "--validate=false", "-n", s.ns, "-f", "-"], { input }));
  const rules = [{ apiGroups: [s.group], resources: ["*"], verbs: ["*"] }];
  await create(roles, { metadata: { name: "caches", namespace: s.ns }, rules });
  for (const role of ["--clusterrole=admin", "--role=caches"])
    await ok(kubectl(["create", "rolebinding", role.split("=")[1], "-n", s.ns, role, `--user=${s.id}`]));

  const asUser = ["--kube-as-user", s.id];
  await s.install(["--skip-crds", "--set", "rbac.create=false", ...asUser]);
  await s.finalizersOn();
  return { s, uninstall: () => s.uninstall(asUser) };
}

describe.concurrent("a namespace admin, with the chart's rbac.create=false", () => {
  test.for(helms)("installs and uninstalls with Helm %i, and the finalizers run", async (major, t) => {
    const { s, uninstall } = await installedByNamespaceAdmin(t, major, "[get, list, watch, patch, delete]");
    t.expect((await ok(s.helm(["get", "hooks", "rel"]))).stdout).not.toMatch(/^kind: (\w*Role|ServiceAccount)/m);
    t.expect(said(await ok(uninstall()))).toContain("drained: 2 objects deleted");
    t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
    t.expect((await list(roles, s.ns)).map(({ metadata }) => metadata.name)).toEqual(["caches", "rel-operator"]);
  });

  test("is told what to delete if the operator may not, and that works", async (t) => {
    const { s, uninstall } = await installedByNamespaceAdmin(t, 4, "[get, list, watch, patch]");
    const log = said(await uninstall());
    t.expect(await s.objects()).toEqual(["caches/pages", "caches/sessions"]);
    await typeWayOn(s, log);
    await ok(uninstall());
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });
});
