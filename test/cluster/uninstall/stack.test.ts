import { readdirSync } from "node:fs";
import { describe } from "vitest";
import { faultyProxy } from "../../support/faulty-proxy.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { killedAtHelm, onTerminal } from "../../support/interrupt.ts";
import { printedCommand, runAsPrinted } from "../../support/printed.ts";
import { chartOf, stack } from "../../support/stack.ts";
import { helmBinary, helms, ok, read } from "../../support/tools.ts";

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);

  test("a stack is judged whole, asked about once, saved in one file, and goes with every finalizer run", async (t) => {
    const s = await stack(t, major);
    // It needs the Server of an application, and only the operator's drain may delete it.
    await s.addFinalized("by-hand", { namespace: s.apps });
    await s.finalizersOn(2);
    const before = await s.left();

    const refused = await s.plugin(["uninstall", ...s.names]);
    t.expect([refused.exitCode, refused.stdout]).toEqual([2, t.expect.stringMatching(/by-hand .* would be/)]);
    t.expect([await s.left(), (await s.outside()).length]).toEqual([before, 3]);

    const { stdout } = await ok(onTerminal(s, ["uninstall", ...s.names, "--scope", "cluster"], "y"));
    t.expect(stdout.match(/Delete .*\[y\/N\]/g)).toEqual([
      "Delete 5 releases, and 1 object that none of these releases owns? [y/N]",
    ]);
    const order = [...stdout.matchAll(/uninstalled release (\w+)/g)].map(([, name]) => name);
    t.expect([order[0], order.at(-1), order.indexOf("servers") < order.indexOf("rel")]).toEqual([
      "boards",
      "crds",
      true,
    ]);
    t.expect([await s.left(), await s.outside()]).toEqual([[], []]);
    const backups = readdirSync(s.folder);
    t.expect(backups).toHaveLength(1);
    t.expect(
      read(s.folder, backups[0])
        .match(/^kind: \w+/gm)
        .sort(),
    ).toEqual(["Console", "Dashboard", "Dashboard", "Server"].map((kind) => `kind: ${kind}`));
  });

  test("the same command finishes a stack whose run was killed, at any step", async (t) => {
    const s = await stack(t, major);
    const args = ["uninstall", ...s.names, "--no-backup"];
    const proxy = await faultyProxy(t, ({ method }) => method === "DELETE" && running.kill("SIGKILL") && false);
    const running = s.direct(args, { env: { ...proxy.env, HELM_BIN: helmBinary(major) } });
    t.expect((await running).signal).toBe("SIGKILL");
    // After an application, after an operator, and between the removals of two records.
    for (const nth of [1, 2, 4])
      t.expect((await s.direct(args, { env: await killedAtHelm(major, "after", nth) })).signal).toBe("SIGKILL");
    t.expect(await s.left()).toHaveLength(3);
    await ok(s.plugin(args));
    t.expect([await s.left(), await s.outside()]).toEqual([[], []]);
  });

  test("--with-dependents adds the releases that block and no other, and a second run remembers them", async (t) => {
    const s = await stack(t, major);
    await ok(s.helm(["install", "innocent", chartOf([]), "-n", s.apps]));
    const annotations = { "meta.helm.sh/release-name": "innocent", "meta.helm.sh/release-namespace": s.apps };
    await s.addFinalized("forged", { namespace: s.apps, annotations });
    await s.finalizersOn(2);
    const forged = await s.plugin(["uninstall", "rel", "--with-dependents", "--no-backup"]);
    t.expect([forged.exitCode, forged.stdout]).toEqual([2, t.expect.not.stringContaining("uninstall innocent")]);
    await ok(runAsPrinted(printedCommand(forged.stdout, "kubectl delete")));

    const refused = await s.plugin(["uninstall", "rel", "--dry-run"]);
    const { stdout } = await ok(runAsPrinted(printedCommand(refused.stdout, "--with-dependents"), { major }));
    t.expect(stdout).toContain(
      `1. uninstall ${s.apps}/boards (added by --with-dependents)\n  2. uninstall ${s.ns}/rel\n`,
    );
    t.expect(await s.objects()).toEqual(["dashboards/latency", "servers/main"]);

    const args = ["uninstall", "rel", "--with-dependents", "--no-backup"];
    t.expect((await s.direct(args, { env: await killedAtHelm(major, "before") })).signal).toBe("SIGKILL");
    t.expect(await s.objects()).toEqual(["servers/main"]);
    const { releases } = JSON.parse((await ok(s.plugin([...args, "-o", "json"]))).stdout);
    t.expect(releases).toMatchObject([
      { name: "boards", namespace: s.apps, dependent: true, status: "uninstalled" },
      { name: "rel", namespace: s.ns, dependent: false, status: "uninstalled" },
    ]);
    t.expect(await s.left()).toEqual(["Console", "Dashboard", "Server", "crds", "innocent", "kiali", "servers"]);
    t.expect(await s.outside()).toEqual([]);
  });
});
