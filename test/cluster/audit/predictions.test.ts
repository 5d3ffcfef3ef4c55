import { describe, test } from "vitest";
import { get, list, until } from "../../support/cluster.ts";
import { said, scenario } from "../../support/scenario.ts";
import { ok } from "../../support/tools.ts";

const cells = ["kiali-like", "grafana-like", "sdk-like", "strimzi-like"].flatMap((which, row) =>
  [false, true].flatMap((guarded) =>
    [false, true].map((others) => ({ which, guarded, others, row, column: 2 * Number(guarded) + Number(others) })),
  ),
);
// Without FINALIZER_GUARD_BOTH_HELMS, one cell of each row and of each column.
const played = cells.filter(({ row, column }) => process.env.FINALIZER_GUARD_BOTH_HELMS || row === column);

const theirs = { annotations: { "meta.helm.sh/release-name": "other", "meta.helm.sh/release-namespace": "other" } };

describe.concurrent("audit says what a plain helm uninstall then does", () => {
  test.for(played)("$which, guarded: $guarded, others' objects: $others", async (cell, t) => {
    const { which, guarded, others, row, column } = cell;
    // In these two, Helm deletes the CRDs, and every object with them.
    const templated = which === "grafana-like" || which === "sdk-like";
    const major = 3 + ((row + (column >> 1) + column) % 2);
    const s = await scenario(t, which, { major, guard: guarded && [], templated });
    if (templated) await s.install(s.shape.bare).then(() => ok(s.helm(["upgrade", "rel", s.chart, "--reset-values"])));
    else await s.install();
    if (others) await s.addFinalized("theirs", theirs);
    await Promise.all([s.finalizersOn(s.shape.own + Number(others)), s.operatorReady()]);
    const before = await s.objects();

    const audited = await s.plugin(["audit", "-o", "json"]);
    const [{ result, findings, unseen }] = JSON.parse(audited.stdout).releases;
    const named = (...types) =>
      findings
        .filter(({ type }) => types.includes(type))
        .map(({ object }) => object.name)
        .sort();

    const { exitCode } = await s.uninstall();
    if (exitCode === 0) await s.noPods();
    // A CRD's objects are deleted a moment after it.
    if (exitCode === 0 && templated)
      await until("the CRDs have taken their objects along", async () =>
        (await s.objects()).every((name) => name.endsWith("!")),
      );
    const left = (await list(s.resource())).map(({ metadata }) => metadata);
    const foreign = others && (await get(s.resource(), s.ns, "theirs"));
    const destroyed = others && (!foreign || foreign.metadata.deletionTimestamp) ? ["theirs"] : [];
    const names = (wanted) => left.flatMap((one) => (wanted(one) && !destroyed.includes(one.name) ? one.name : []));
    const happened =
      exitCode === 0
        ? {
            result: destroyed.length > 0 ? "destroys" : left.length > 0 ? "hangs" : "clean",
            terminating: names(({ deletionTimestamp }) => deletionTimestamp),
            stranded: names(({ deletionTimestamp }) => !deletionTimestamp),
            destroyed,
          }
        : { result: "refused", terminating: [], stranded: [], destroyed: [] };
    t.expect(
      { result, terminating: named("terminating"), stranded: named("stranded"), destroyed: named("destroyed") },
      String(unseen),
    ).toEqual(happened);
    t.expect(audited.exitCode).toBe(result === "clean" ? 0 : 2);
    t.expect(result).toBe(guarded ? (others ? "refused" : "clean") : others && templated ? "destroys" : "hangs");
    if (exitCode !== 0) t.expect([named("guard-prevents"), await s.objects()]).toEqual([["theirs"], before]);
  });

  test.runIf(process.env.FINALIZER_GUARD_BOTH_HELMS)(
    "a guard with the operator's account has only its rights",
    async (t) => {
      const s = await scenario(t, "kiali-like");
      await s.install(["--set", "finalizerGuard.rbac.create=false"]);
      await Promise.all([s.finalizersOn(), s.operatorReady()]);
      const refusal = /main .* would be stranded: the hook's account may not delete it/;
      t.expect((await s.plugin(["audit"])).stdout).toMatch(refusal);
      t.expect(said(await s.uninstall())).toMatch(refusal);
    },
  );
});
