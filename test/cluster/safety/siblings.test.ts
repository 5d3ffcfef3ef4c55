import { test } from "vitest";
import { create, list, until } from "../../support/cluster.ts";
import { scenario } from "../../support/scenario.ts";
import { edit, example, ok, read, write } from "../../support/tools.ts";

/** Has a copy of the example also ship and serve the family's Exports, each only those that are labelled for it. */
function joinFamily(chart, name, family) {
  const crd = read(chart, "crds/consoles.yaml").replaceAll(`${name}.example.com`, family);
  write(chart, { "crds/exports.yaml": crd.replaceAll("consoles", "exports").replace("Console", "Export") });
  const rule = `  - {apiGroups: [${family}], resources: [exports, exports/status], verbs: [get, list, watch, patch]}\n`;
  edit(chart, "templates/rbac.yaml", (text) => text.replace("rules:\n", `rules:\n${rule}`));
  const exports = `{ apiVersion: "${family}/v1", plural: "exports", finalizer: "finalizers.${family}/Export", query: "?labelSelector=for=${name}", setUp() {}, cleanUp() {} }`;
  edit(chart, "files/operator.mjs", (text) => text.replace("await finalizing(", `finalizing(${exports});\n$&`));
}

test("an operator drains its own objects of a shared kind, and leaves its sibling's", async (t) => {
  const familyOf = ({ id }) => `family.${id}x.example.com`;
  const s = await scenario(t, "kiali-like", {
    guard: ["--scope", "namespace"],
    prepare: (s) => joinFamily(s.chart, s.id, familyOf(s)),
  });
  const [sibling, exports] = [`${s.id}b`, `exports.${familyOf(s)}`];
  const chart = example("kiali-like", sibling);
  joinFamily(chart, sibling, familyOf(s));
  await s.install(s.shape.bare);
  await ok(s.helm(["install", "sibling", chart, "-n", await s.namespace("far"), ...s.shape.bare]));
  for (const [name, operator] of Object.entries({ ours: s.id, theirs: sibling }))
    await create(exports, {
      metadata: { name, namespace: s.ns, labels: { for: operator } },
      spec: { from: { group: `${operator}.example.com` } },
    });
  const held = async () =>
    (await list(exports)).flatMap(({ metadata }) =>
      metadata.finalizers ? metadata.name + (metadata.deletionTimestamp ? "!" : "") : [],
    );
  await until("both have a finalizer", async () => (await held()).length === 2);

  const { stdout } = await ok(s.plugin(["uninstall", "rel", "--scope", "cluster", "--dry-run"]));
  t.expect(stdout).toMatch(/theirs.*sibling-operator manages it too/);
  await ok(s.uninstall());
  t.expect(await held()).toEqual(["theirs"]);
});
