import { describe, test } from "vitest";
import { crds, create, get, kubectl, patch, remove, until } from "../../support/cluster.ts";
import { asYaml } from "../../support/manifests.ts";
import { said, scenario } from "../../support/scenario.ts";
import { edit, helms, ok, read, scratch, write } from "../../support/tools.ts";

const keep = { "helm.sh/resource-policy": "keep" };
const chartWith = (name, text) =>
  write(scratch(), { "Chart.yaml": `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`, "templates/all.yaml": text });

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("a CRD that another release has taken over is still one that Helm deletes", async (t) => {
    const s = await scenario(t, "kiali-like", { major, templated: true });
    await s.install(s.shape.bare);
    await s.add("consoles", "precious", { annotations: keep });
    await ok(
      s.helm(["install", "crds", chartWith("crds", read(s.chart, "templates/crd-consoles.yaml")), "--take-ownership"]),
    );

    for (const refused of [await s.plugin(["uninstall", "rel"]), await s.uninstall()])
      t.expect(said(refused)).toMatch(/precious.* would be destroyed: .*its CRD is deleted with the release/);
    t.expect(await s.objects()).toEqual(["consoles/precious"]);
    await ok(s.uninstall(["--no-hooks"]));
    await until("plain Helm has taken it", async () => !(await s.objects()).includes("consoles/precious"));
  });

  test("a CRD that has left the chart stays, whatever its annotations say", async (t) => {
    const s = await scenario(t, "kiali-like", { major, templated: true });
    await s.install(s.shape.bare);
    await patch(crds, undefined, s.resource(), { metadata: { annotations: keep } });
    edit(s.chart, "templates/crd-consoles.yaml", () => "");
    await ok(s.helm(["upgrade", "rel", s.chart, "--reuse-values"]));
    await s.add("consoles", "kept", { annotations: keep });
    await ok(s.uninstall());
    t.expect(await s.objects()).toEqual(["consoles/kept"]);
  });

  test("an object that is older than the release survives a failed install over its operator", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    const { stdout: input } = await ok(
      s.helm(["template", "rel", s.chart, "--include-crds", "--no-hooks", ...s.shape.bare]),
    );
    await ok(kubectl(["apply", "--server-side", "--validate=false", "-n", s.ns, "-f", "-"], { input }));
    await s.nextSecond();
    await s.addFinalized("production");
    await Promise.all([s.finalizersOn(), s.operatorReady(), s.nextSecond()]);
    // The API server refuses it, which fails the install.
    write(s.chart, {
      "templates/fails.yaml": asYaml({
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: "No", annotations: { "helm.sh/hook": "post-install" } },
      }),
    });
    const flags = major === 3 ? ["--atomic"] : ["--rollback-on-failure", "--force-conflicts"];
    const failed = await s.helm(["install", "rel", s.chart, "--take-ownership", ...flags, ...s.shape.bare]);
    t.expect(said(failed)).toContain("it is older than this release");
    t.expect([await s.objects(), await s.status()]).toEqual([["consoles/production"], undefined]);
  });

  test("an object that is older than a renamed operator is drained, and another release's hook object is not", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    await s.install(s.shape.bare);
    await s.addFinalized("by-hand");
    const hook = {
      apiVersion: `${s.group}/v1`,
      kind: "Console",
      metadata: { name: "shop", annotations: { "helm.sh/hook": "post-install" } },
    };
    await ok(s.helm(["install", "shop", chartWith("shop", asYaml(hook))]));
    await Promise.all([s.finalizersOn(2), s.nextSecond()]);
    await ok(
      s.helm([
        "upgrade",
        "rel",
        s.chart,
        ...s.shape.bare,
        "--set",
        "fullnameOverride=renamed,finalizerGuard.onStrand=warn",
      ]),
    );
    t.expect(said(await ok(s.uninstall()))).toContain(
      "1 object deleted; 1 object with a finalizer will have no operator",
    );
    t.expect(await s.objects()).toEqual(["consoles/shop"]);
  });
});

describe.concurrent("from the client", () => {
  test("a record that lies in another namespace than its release", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    const records = await s.namespace("records");
    await s.install();
    await s.finalizersOn();
    const { metadata, ...record } = await get("secrets", s.ns, "sh.helm.release.v1.rel.v1");
    await create("secrets", {
      ...record,
      metadata: { name: metadata.name, labels: metadata.labels, namespace: records },
    });
    await remove("secrets", s.ns, metadata.name);

    const refused = await s.plugin(["uninstall", "rel", "-n", records]);
    t.expect([refused.exitCode, await s.objects()]).toEqual([2, ["consoles/main"]]);
    await ok(s.plugin(/helm finalizer-guard (drain .*)/.exec(refused.stderr)[1].split(" ")));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });

  test("with the hook switched off, the release's scope and dry run still hold", async (t) => {
    const s = await scenario(t, "kiali-like");
    await s.install(["--set", "finalizerGuard.enabled=false,finalizerGuard.scope=release,finalizerGuard.dryRun=true"]);
    await s.addFinalized("by-hand");
    await s.finalizersOn(2);
    const args = ["uninstall", "rel", "--on-strand", "warn"];
    t.expect(await s.plugin(args)).toMatchObject({ exitCode: 2, stderr: t.expect.stringContaining("--no-dry-run") });
    t.expect(await s.objects()).toEqual(["consoles/by-hand", "consoles/main"]);
    await ok(s.plugin([...args, "--no-dry-run"]));
    t.expect(await s.objects()).toEqual(["consoles/by-hand"]);
  });
});
