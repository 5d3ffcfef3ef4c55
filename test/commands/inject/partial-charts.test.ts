import { join } from "node:path";
import { describe, test } from "vitest";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";
import { example, ok, plugin, rendered, scratch, write } from "../../support/tools.ts";

const chartFile = "apiVersion: v2\nname: part\nversion: 1.0.0\n";
const object = (apiVersion, kind, namespace = "ns") =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: main, namespace: ${namespace}}\n`;
const behind = (value, text) => `{{- if .Values.${value} }}\n${text}{{- end }}\n`;

async function guarded(templates, folder = scratch()) {
  write(folder, { "Chart.yaml": chartFile, "templates/all.yaml": templates });
  await ok(plugin(["inject", folder]));
  return folder;
}

/** Where the hook may delete which custom kinds. */
async function deletes(chart, ...set) {
  const manifests = await rendered(chart, ["--set", ["a=b", ...set].join()]);
  return manifests.flatMap(({ metadata: { namespace = "cluster" }, rules = [] }) =>
    rules
      .filter(({ verbs, resourceNames }) => verbs.includes("delete") && !resourceNames)
      .flatMap(({ resources }) => resources.map((plural) => `${namespace} ${plural}`)),
  );
}

describe.concurrent("the guard of a partial chart", () => {
  test("has the rights that these values need, and lints clean", async ({ expect }) => {
    const chart = await guarded(
      object("demo.io/v1", "Queue", "data") +
        behind("monitor", object("monitoring.coreos.com/v1", "PodMonitor")) +
        behind("pool", object("demo.io/v1", "ClusterPool")),
    );
    expect(await deletes(chart)).toEqual(["ns queues", "data queues"]);
    expect(await deletes(chart, "monitor=true")).toContain("ns podmonitors");
    expect(await deletes(chart, "pool=true")).toEqual(["cluster clusterpools", "cluster queues"]);
    await ok(plugin(["lint", chart, "--strict"]));
  });

  test("follows an operator's rights on its carriers", async ({ expect }) => {
    const rules = [rule("", "services services/finalizers")];
    const [account, ...wide] = identity("lb", rules);
    const narrow = identity("lb", rules, { role: "Role" }).slice(1);
    const chart = await guarded(
      `${asYaml(workload("lb"), account)}{{ if .Values.narrow }}\n${asYaml(narrow)}{{ else }}\n${asYaml(wide)}{{ end }}`,
    );
    const planWith = async (...flags) => guardsIn(await rendered(chart, flags))[0].plan;
    expect(await planWith()).not.toHaveProperty("visible");
    expect(await planWith("--set", "narrow=true")).toMatchObject({ visible: ["ns"], unlisted: [] });
  });

  test("gives way to that of the operator's chart around it", async ({ expect }) => {
    const chart = example("kiali-like");
    await guarded(asYaml(crd("queues.demo.io", "Queue")), join(chart, "charts/part"));
    await ok(plugin(["inject", chart]));
    expect(guardsIn(await rendered(chart)).map(({ plan }) => plan.kinds)).toMatchObject([
      [{ role: "managed" }, { resource: "queues.demo.io", role: "own", external: true, operators: [] }],
    ]);
  });
});
