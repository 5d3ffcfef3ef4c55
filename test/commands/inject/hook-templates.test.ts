import { beforeAll, describe, expect, test } from "vitest";
import { engineScript } from "../../../src/guard/library/library.ts";
import {
  guardName,
  guardOfPolicy,
  guardPrefix,
  isComponent,
  isGuardObject,
  policyName,
} from "../../../src/guard/names.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { hookEvents, hookWeight } from "../../../src/model/manifest.ts";
import { edit, example, helms, ok, plugin, rendered, write } from "../../support/tools.ts";

let wide: string;
let narrow: string;
beforeAll(async () => {
  wide = example("kiali-like");
  narrow = example("strimzi-like");
  edit(wide, "templates/operator.yaml", (text) =>
    text.replace(
      "      tolerations:",
      "      imagePullSecrets: [{name: theirs}]\n      nodeSelector: {pool: ops}\n      tolerations:",
    ),
  );
  write(wide, {
    "templates/stop.yaml":
      "apiVersion: batch/v1\nkind: Job\nmetadata: {name: stop, annotations: {helm.sh/hook: pre-delete, helm.sh/hook-weight: '-200000'}}\n",
    "templates/late.yaml":
      "apiVersion: kiali-like.example.com/v1\nkind: Console\nmetadata: {name: {{ .Release.Name }}-late, annotations: {helm.sh/hook: post-install}}\n",
    ".helmignore": "*.mjs.map\n*.js\n",
  });
  await Promise.all([wide, narrow].map((chart) => ok(plugin(["inject", chart]))));
});

test("the engine imports only Node", () => {
  const imported = [...engineScript().matchAll(/\b(?:from|import)\s*\(?"([^" ]+)"/g)].map(([, name]) => name);
  expect(imported).toContain("node:https");
  expect(imported.filter((name) => !name.startsWith("node:"))).toEqual([]);
});

describe.for(helms)("Helm %i", (major) => {
  const guard = async (chart, args = [], release = "rel") =>
    (await rendered(chart, args, { major, release })).filter(isGuardObject);
  const podOf = (objects) => objects.find(({ kind }) => kind === "Job").spec.template.spec;

  test("the pod follows the operator, whatever the values make of it", async () => {
    const objects = await guard(wide, [
      "--set",
      "fullnameOverride=other,tolerations[0].key=infra,global.imageRegistry=mirror.test,global.imagePullSecrets={global}",
    ]);
    const [{ plan, engine }] = guardsIn(objects);
    expect(plan.operators).toEqual([{ id: "operator-1", kind: "Deployment", name: "other", namespace: "ns" }]);
    expect(plan.record.hook).toEqual(expect.arrayContaining(["kiali-like.example.com/Console/ns/rel-late"]));
    expect(engine.trim()).toBe(engineScript());
    expect(podOf(objects)).toMatchObject({
      tolerations: [{ key: "infra" }],
      nodeSelector: { pool: "ops" },
      imagePullSecrets: [{ name: "theirs" }, { name: "global" }],
      securityContext: { runAsUser: 65532 },
      activeDeadlineSeconds: 285,
      containers: [{ image: expect.stringMatching(/^mirror.test\/library\/node:\d+\.\d+\.\d+/) }],
    });
  });

  test("weights are distinct and come before the chart's own hooks, the Job last", async () => {
    const hooks = (await guard(wide, ["--set", "finalizerGuard.networkPolicy.enabled=true"])).filter((object) =>
      hookEvents(object).includes("pre-delete"),
    );
    expect(new Set(hooks.map(hookWeight)).size).toBe(8);
    expect(hooks.toSorted((a, b) => hookWeight(a) - hookWeight(b)).at(-1).kind).toBe("Job");
    expect(Math.max(...hooks.map(hookWeight))).toBeLessThan(-200000);
  });

  test("the roles have no wildcard, no Secrets, no foreign kind, and delete only the operator's kinds", async () => {
    const rules = (await guard(wide)).flatMap((object) => object.rules ?? []);
    expect(JSON.stringify(rules)).not.toMatch(/\*|secrets|mesh/);
    const itself = { apiGroups: ["rbac.authorization.k8s.io"], resourceNames: [guardName("rel", "ns/rel/kiali-like")] };
    expect(rules.filter(({ verbs }) => verbs.some((verb) => !["get", "list"].includes(verb)))).toEqual([
      { apiGroups: ["kiali-like.example.com"], resources: ["consoles"], verbs: ["delete"] },
      { ...itself, resources: ["clusterrolebindings"], verbs: ["delete"] },
      { apiGroups: [""], resources: ["events"], verbs: ["create", "patch"] },
      { ...itself, resources: ["rolebindings"], verbs: ["delete"] },
    ]);
  });

  test("an operator with only Roles gets only Roles, where it is bound on its kinds", async () => {
    const objects = await guard(narrow, ["--set", "watchNamespaces={a},backendNamespace=backend"]);
    expect(
      objects.filter(({ kind }) => kind.endsWith("Role")).map(({ kind, metadata }) => `${kind} ${metadata.namespace}`),
    ).toEqual(["Role ns", "Role a"]);
    expect(objects.filter(({ metadata }) => !metadata.namespace)).toEqual([]);
  });

  test("names fit in 63 characters and differ between releases and namespaces", async () => {
    const names = async (release, namespace) =>
      (await guard(wide, ["-n", namespace], release)).map(({ metadata }) => metadata.name);
    const sets = [
      await names(`${"r".repeat(52)}a`, "x"),
      await names(`${"r".repeat(52)}b`, "x"),
      await names(`${"r".repeat(52)}a`, "y"),
    ];
    expect(Math.max(...sets.flat().map(({ length }) => length))).toBeLessThanOrEqual(63);
    expect(new Set(sets.flat()).size).toBe(3 * new Set(sets[0]).size);
  });

  test.for(["rel", "my.dotted.release", `${"r".repeat(25)}--cut-at-a-dash`])(
    "the templates name and label the guard of %s as the plugin expects",
    async (release) => {
      const objects = await guard(
        wide,
        ["--set", "finalizerGuard.namespaceGuard=true", "--kube-version", "1.30.0"],
        release,
      );
      const name = guardName(release, `ns/${release}/kiali-like`);
      const named = (wanted) => objects.find(({ kind }) => kind === wanted).metadata.name;
      const policy = named("ValidatingAdmissionPolicy");
      expect([named("Job"), policy, guardOfPolicy(policy)]).toEqual([
        name,
        policyName(name, "consoles.kiali-like.example.com"),
        name,
      ]);
      const standDowns = objects.filter((object) => isComponent(object, "stand-down"));
      expect(standDowns.map(({ metadata }) => metadata.name)).toEqual([guardsIn(objects)[0].plan.hook.standDown]);
      expect(standDowns[0].metadata.name.startsWith(guardPrefix(release))).toBe(true);
    },
  );

  test("it renders without the values block, and not at all when switched off", async () => {
    expect(await guard(wide, ["--set", "finalizerGuard=null"])).toEqual(await guard(wide));
    expect(await guard(wide, ["--set-string", "finalizerGuard.enabled=false"])).toEqual([]);
  });
});

test("a chart whose last template computes the values for the others takes the guard", async () => {
  const chart = write(example("kiali-like"), {
    "templates/zzz.yaml": '{{- $_ := set $ "Values" (merge (dict "late" (dict "name" "computed")) .Values) }}',
  });
  edit(chart, "templates/_helpers.tpl", (text) => text.replace(".Values.fullnameOverride", ".Values.late.name"));
  await ok(plugin(["inject", chart]));
  expect(guardsIn(await rendered(chart))[0].plan.operators).toMatchObject([{ name: "computed" }]);
});
