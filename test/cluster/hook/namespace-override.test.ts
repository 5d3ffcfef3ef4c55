import { test } from "vitest";
import { list } from "../../support/cluster.ts";
import { said, scenario, typeWayOn } from "../../support/scenario.ts";
import { doctor } from "../../support/stuck.ts";
import { edit } from "../../support/tools.ts";

const home = "($.Values.namespaceOverride | default $.Release.Namespace)";

function withOverride({ chart }) {
  edit(chart, "values.yaml", (text) => `${text}namespaceOverride: ""\n`);
  for (const file of ["operator", "rbac", "caches"])
    edit(chart, `templates/${file}.yaml`, (text) =>
      text
        .replace(/\$?\.Release\.Namespace/g, () => home)
        .replace(/^metadata:\n {2}name: .*\n(?! {2}namespace)/gm, (start) => `${start}  namespace: {{ ${home} }}\n`),
    );
}

test("the hook runs beside an operator that values have moved, and doctor finds its verdict there", async (t) => {
  const s = await scenario(t, "sdk-like", { guard: ["--scope", "release"], prepare: withOverride });
  const namespace = await s.namespace("moved");
  await s.install(["--set", `namespaceOverride=${namespace}`]);
  await s.addFinalized("by-hand", { namespace });
  await s.finalizersOn(3);

  const log = said(await s.uninstall());
  t.expect([(await list("jobs.batch", namespace)).length, await list("jobs.batch", s.ns)]).toEqual([1, []]);
  t.expect((await doctor(s)).findings).toMatchObject([
    { cause: "release-uninstalling", evidence: t.expect.arrayContaining([t.expect.stringContaining("by-hand")]) },
  ]);

  for (const index of [0, 1, 2]) await typeWayOn(s, log, index);
  t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
  await s.noHookObjects();
});
