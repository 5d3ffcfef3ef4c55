import { describe, test } from "vitest";
import { client, clusterRoleBindings, create, get, kubectl, patch } from "../../support/cluster.ts";
import { scenario } from "../../support/scenario.ts";
import { edit, helms, ok, write } from "../../support/tools.ts";

const webhooks = "validatingwebhookconfigurations.admissionregistration.k8s.io";
const ingresses = "ingresses.networking.k8s.io";

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("an Ingress with the operator's finalizer is named and spared; --prune takes what the operator made, and nothing else", async (t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    write(s.chart, {
      "templates/service.yaml":
        "apiVersion: v1\nkind: Service\nmetadata: {name: hooks}\nspec: {ports: [{port: 443}]}\n",
    });
    edit(s.chart, "templates/rbac.yaml", (text) =>
      text.replace(
        "rules:\n",
        "rules:\n  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [list, watch, patch]}\n",
      ),
    );
    const account = { kind: "ServiceAccount", name: "rel-operator", namespace: s.ns };
    const bind = (name, subjects, metadata) =>
      create(clusterRoleBindings, {
        metadata: { name: `${s.id}-${name}`, ...metadata },
        roleRef: { kind: "ClusterRole", name: "view" },
        subjects,
      });
    const hook = (name, ...services) =>
      create(webhooks, {
        metadata: { name: `${s.id}-${name}` },
        webhooks: services.map((service) => ({
          name: `${service}.example.com`,
          admissionReviewVersions: ["v1"],
          sideEffects: "None",
          clientConfig: { service: { name: service, namespace: s.ns } },
        })),
      });
    await bind("older", [account]);
    await s.nextSecond();
    await s.install();
    await bind("made", [account]);
    await bind("shared", [account, { ...account, name: "default" }]);
    await bind("kept", [account], { annotations: { "helm.sh/resource-policy": "keep" } });
    await ok(
      kubectl([
        "create",
        "clusterrolebinding",
        `${s.id}-admins`,
        "--clusterrole=view",
        `--serviceaccount=${s.ns}:rel-operator`,
      ]),
    );
    await Promise.all([hook("made", "hooks"), hook("mixed", "hooks", "other"), hook("unrelated", "other")]);
    await create(ingresses, {
      metadata: { name: "web", namespace: s.ns, finalizers: [`${s.group}/ingress`] },
      spec: { defaultBackend: { service: { name: "web", port: { number: 80 } } } },
    });
    t.onTestFinished(() => patch(ingresses, s.ns, "web", { metadata: { finalizers: null } }).catch(() => {}));
    await s.finalizersOn();

    t.expect(await s.plugin(["uninstall", "rel"])).toMatchObject({
      exitCode: 2,
      stdout: t.expect.stringContaining(`Ingress ${s.ns}/web (finalizer ${s.group}/ingress) would be stranded`),
    });
    const { stdout } = await ok(s.plugin(["uninstall", "rel", "--on-strand", "warn", "--keep-history"]));
    t.expect(stdout).toContain(`left behind: Ingress ${s.ns}/web: it still has the finalizer`);
    t.expect(stdout).toContain(
      `left behind: ClusterRoleBinding ${s.id}-made: it binds ServiceAccount ${s.ns}/rel-operator, which is gone`,
    );
    t.expect(stdout).toContain(
      `left behind: ValidatingWebhookConfiguration ${s.id}-made: it calls Service ${s.ns}/hooks`,
    );
    const names = async () => {
      const all = await Promise.all(
        [
          "rbac.authorization.k8s.io/v1/clusterrolebindings",
          "admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
        ].map((path) => client.list(`/apis/${path}`, ({ metadata }) => metadata.name)),
      );
      return all.map((list) =>
        list
          .filter((name) => name.startsWith(s.id))
          .map((name) => name.slice(s.id.length + 1))
          .join(" "),
      );
    };
    t.expect(await names()).toEqual(["admins kept made older shared", "made mixed unrelated"]);

    const [{ leftovers }] = JSON.parse(
      (await ok(s.plugin(["uninstall", "rel", "--prune", "-o", "json"]))).stdout,
    ).releases;
    t.expect(leftovers.filter(({ pruned }) => pruned)).toHaveLength(2);
    t.expect(await names()).toEqual(["admins kept older shared", "mixed unrelated"]);
    t.expect((await get(ingresses, s.ns, "web")).metadata.deletionTimestamp).toBeUndefined();
  });
});
