import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { clusterRoles, crds, list, until } from "./cluster.ts";
import { scenario } from "./scenario.ts";
import { example, ok, read, scratch, write } from "./tools.ts";

/** A chart of these templates. Objects are written as JSON. */
export const chartOf = (templates) =>
  write(scratch(), {
    "Chart.yaml": "apiVersion: v2\nname: part\nversion: 1.0.0\n",
    ...Object.fromEntries(
      templates.map((one, index) => [`templates/${index}.yaml`, typeof one === "string" ? one : JSON.stringify(one)]),
    ),
  });

function takeCrds(chart) {
  const texts = readdirSync(join(chart, "crds")).map((name) => read(chart, `crds/${name}`));
  rmSync(join(chart, "crds"), { recursive: true });
  return texts;
}

/**
 * Five releases in three namespaces: one of CRDs, two operators, and two applications. The dashboards of `boards` need
 * the Server of `servers`, and `boards` has a Console for the second operator too.
 */
export async function stack(t, major) {
  const s = await scenario(t, "grafana-like", { major, guard: false });
  const [system, apps] = [await s.namespace("system"), await s.namespace("apps")];
  const second = example("kiali-like", `${s.id}b`);
  const consoles = `consoles.${s.id}b.example.com`;
  const install = (name, chart, namespace, ...flags) => ok(s.helm(["install", name, chart, "-n", namespace, ...flags]));
  const object = (kind, name, { group = s.group, labels, spec = {} }) => ({
    apiVersion: `${group}/v1`,
    kind,
    metadata: { name, labels },
    spec,
  });
  await install("crds", chartOf([...takeCrds(s.chart), ...takeCrds(second)]), system);
  await Promise.all([
    install("rel", s.chart, s.ns, ...s.shape.bare),
    install("kiali", second, system, "--set", "console="),
  ]);
  const labels = { dashboards: "main" };
  await install("servers", chartOf([object("Server", "main", { labels })]), apps);
  const boards = [
    object("Dashboard", "latency", { spec: { instanceSelector: { matchLabels: labels } } }),
    object("Console", "main", { group: `${s.id}b.example.com` }),
  ];
  await install("boards", chartOf(boards), apps);
  await s.finalizersOn(1);
  await until("the Console has its finalizer", async () => (await list(consoles))[0]?.metadata.finalizers);
  const outside = async () => [
    ...(await s.outside()),
    ...(await list(clusterRoles, undefined, { labelSelector: `made-by=${s.id}b` })).map(() => "console"),
  ];
  await until("both operators have done their work", async () => (await outside()).length === 2);
  return {
    ...s,
    system,
    apps,
    /** In the worst order. */
    names: [`${system}/crds`, "rel", `${system}/kiali`, `${apps}/servers`, `${apps}/boards`],
    outside,
    /** The releases that have a record, and the CRDs. */
    async left() {
      const records = await Promise.all(
        [s.ns, system, apps].map((one) => list("secrets", one, { labelSelector: "owner=helm" })),
      );
      const kinds = (await list(crds)).filter(({ metadata }) => metadata.name.includes(s.id));
      return [
        ...records.flat().map(({ metadata }) => metadata.labels.name),
        ...kinds.map(({ spec }) => spec.names.kind),
      ].sort();
    },
  };
}
