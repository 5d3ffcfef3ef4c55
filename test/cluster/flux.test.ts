import { describe, test } from "vitest";
import { get, list, until } from "../support/cluster.ts";
import { fluxLabels, labelAsFlux, rewriteRecord } from "../support/flux.ts";
import { asYaml } from "../support/manifests.ts";
import { said, scenario } from "../support/scenario.ts";
import { ok, write } from "../support/tools.ts";

const commandIn = (text) => [...text.matchAll(/helm finalizer-guard (drain .*)/g)].at(-1)[1].split(" ");

describe.concurrent("a release as Flux leaves it", () => {
  test("after a refusal, the commands of the hook and of doctor find a record that lies elsewhere", async (t) => {
    const s = await scenario(t, "kiali-like");
    const [records, other] = [await s.namespace("records"), await s.namespace("other")];
    await s.install(["--set", "finalizerGuard.scope=namespace"]);
    await s.addFinalized("copied-labels", { labels: fluxLabels });
    await s.addFinalized("far", { namespace: other });
    await Promise.all([s.finalizersOn(3), labelAsFlux(s.ns)]);

    const refusal = said(await s.uninstall());
    t.expect(refusal).toContain("kubectl patch helmrelease app -n flux");
    t.expect(refusal).not.toMatch(/copied-labels|helm (uninstall|rollback)/);
    await rewriteRecord(s.ns, records);
    const [ofTarget, ofRecord] = await Promise.all([s.plugin(["doctor"]), s.plugin(["doctor", "-n", records])]);
    for (const { stdout } of [ofTarget, ofRecord]) {
      t.expect(commandIn(stdout).slice(0, 4)).toEqual(["drain", "rel", "-n", records]);
      t.expect(stdout).not.toContain("helm rollback");
    }
    await ok(s.plugin(/finalizer-guard (drain .* --scope cluster)/.exec(refusal)[1].split(" ")));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });

  test("its namespace goes with a hook's object and the Endpoints that bear its labels, and so does its record", async (t) => {
    const made = { name: "made", annotations: { "helm.sh/hook": "post-install" } };
    const more = asYaml(
      { apiVersion: "v1", kind: "ConfigMap", metadata: made },
      {
        apiVersion: "v1",
        kind: "Service",
        metadata: { name: "web" },
        spec: { selector: { a: "b" }, ports: [{ port: 80 }] },
      },
    );
    const s = await scenario(t, "kiali-like", { guard: false });
    write(s.chart, { "templates/more.yaml": more });
    const records = await s.namespace("records");
    await s.install();
    await Promise.all([s.finalizersOn(), labelAsFlux(s.ns, { namespace: s.ns })]);
    await rewriteRecord(s.ns, records);
    await until(
      "the labels are copied",
      async () => (await get("endpoints", s.ns, "web"))?.metadata.labels["helm.toolkit.fluxcd.io/name"],
    );

    const { stderr } = await ok(s.plugin(["uninstall", "rel", "--delete-namespace"]));
    t.expect(stderr).toContain("unless HelmRelease flux/app is suspended");
    t.expect([await get("namespaces", undefined, s.ns), await list("secrets", records), await s.outside()]).toEqual([
      undefined,
      [],
      [],
    ]);
  });
});
