import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test, vi } from "vitest";
import { isGuardObject } from "../../../src/guard/names.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { packaged, serve } from "../../support/chart-server.ts";
import { withSwitches } from "../../support/switches.ts";
import {
  edit,
  example,
  helm,
  helmBinary,
  helms,
  ok,
  plugin,
  read,
  root,
  run,
  scratch,
  write,
} from "../../support/tools.ts";

/**
 * Stands between the plugin and the real Helm, since these tests have no cluster: it renders what it is asked to install.
 * It also notes the call and what lies in the temporary folder by then, and hangs at the command that HANG names.
 */
const recorder = `#!/bin/sh
if [ "$1" = "$HANG" ]; then touch "$NOTES/hanging"; exec sleep 600; fi
if [ "$1" = install ]; then
  printf '%s\\n' "$@" >"$NOTES/words"
  find "$TMPDIR" -type f -exec cat {} + >"$NOTES/written"
  [ "$2" = --help ] || { shift; exec "$HELM" template "$@"; }
fi
exec "$HELM" "$@"
`;

function installer(major = 4, more = {}) {
  const [notes, temporary] = [write(scratch(), { helm: recorder }), scratch()];
  chmodSync(join(notes, "helm"), 0o755);
  const env = { HELM_BIN: join(notes, "helm"), HELM: helmBinary(major), NOTES: notes, TMPDIR: temporary, ...more };
  const command = [process.execPath, join(root, "bin/finalizer-guard.cjs"), "install"];
  return {
    notes,
    install: (args, options) => run(command[0], [...command.slice(1), ...args], { env, ...options }),
    inShell: (line, options) => run("bash", ["-c", `"$@" ${line}`, "bash", ...command], { env, ...options }),
    words: () => read(notes, "words").trimEnd().split("\n"),
    left: () => readdirSync(temporary),
  };
}

const planIn = ({ stdout }) => guardsIn(parseManifests(stdout))[0]?.plan;

describe.concurrent("install", () => {
  test.for(helms)("takes every chart reference under Helm %i, and renders what Helm does", async (major, t) => {
    const { install, words, left } = installer(major);
    const chart = example("kiali-like");
    const archive = await packaged(chart);
    const [open, closed] = [await serve(archive, t), await serve(archive, t, "me:s3cret")];
    const values = ["--set-json", 'tolerations=[{"key": "$(a) `b`; c"}]', "--set-literal=console=x", "--wait"];
    const plain = parseManifests((await ok(helm(major, ["template", "rel", chart, ...values]))).stdout);
    const references = [
      [chart],
      [archive],
      ["kiali-like", "--repo", `http://${closed}`, "--username=me", "--password", "s3cret", "--version", "0.1.0"],
      [`oci://${open}/kiali-like`, "--version=0.1.0", "--plain-http"],
    ];
    for (const reference of references) {
      const all = parseManifests((await ok(install(["rel", ...reference, ...values]))).stdout);
      t.expect([all.filter((manifest) => !isGuardObject(manifest)), guardsIn(all).length]).toEqual([plain, 1]);
      t.expect([words().slice(3), left()]).toEqual([values, []]);
    }
  });

  test("reads piped values once, guards for them, and writes none to a disk", async (t) => {
    const { inShell, notes } = installer();
    const cwd = edit(withSwitches(example("kiali-like")), "values.yaml", (text) =>
      text.replace("operator: true", "operator: false"),
    );
    const line =
      "rel . -f - -f <(echo 'image: s3cret-1') --set-file fullnameOverride=<(printf s3cret-2) --set console=s3cret-3";
    const result = await ok(inShell(line, { cwd, input: "operator: true # s3cret-4" }));
    t.expect(planIn(result).operators).toMatchObject([{ name: "s3cret-2" }]);
    t.expect(result.stdout).toContain("image: s3cret-1");
    t.expect(read(notes, "written")).toContain("finalizerGuard");
    t.expect(read(notes, "written")).not.toContain("s3cret");
  });

  test("hands over as it is a chart that needs no guard, or has a current one", async (t) => {
    const { install, words } = installer();
    const guarded = example("kiali-like");
    await ok(plugin(["inject", guarded]));
    const needless = write(scratch(), { "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n" });
    for (const [chart, why] of [
      [guarded, "has a current guard"],
      [needless, "needs no guard with these values"],
    ]) {
      const { stderr } = await ok(install(["rel", chart, "--set", "replicas=2"]));
      t.expect([stderr, words()]).toEqual([
        `finalizer-guard: ${chart} ${why}, and goes to Helm as it is.`,
        ["install", "rel", chart, "--set", "replicas=2"],
      ]);
    }
    t.expect(planIn(await ok(install(["rel", guarded, "--scope", "release"]))).policy.scope).toBe("release");
    edit(guarded, "templates/rbac.yaml", (text) => text.replace("[clusterroles]", "[clusterroles, roles]"));
    write(guarded, { "templates/more.yaml": read(guarded, "templates/console.yaml").replace("{{ . }}", "more") });
    t.expect(planIn(await ok(install(["rel", guarded]))).record.deleted.join()).toContain("/more");
  });

  test("an operator whose roles come from elsewhere is guarded, and one that is switched off is not", async (t) => {
    const { install } = installer();
    const chart = withSwitches(example("kiali-like"));
    t.expect(planIn(await ok(install(["rel", chart, "--set", "roles=false"]))).hook.borrowed).toBe(true);
    t.expect(
      (await ok(install(["rel", chart, "--set", "roles=false,operator=false,crds=false,console="]))).stderr,
    ).toContain("needs no guard");
  });

  test("--scope outweighs the values, and values that switch the guard off get a warning", async (t) => {
    const { install } = installer();
    const chart = example("kiali-like");
    const narrowed = await ok(install(["rel", chart, "--scope=release", "--set", "finalizerGuard.scope=cluster"]));
    t.expect([planIn(narrowed).policy.scope, narrowed.stderr]).toEqual([
      "release",
      t.expect.stringContaining("scope release"),
    ]);
    t.expect((await ok(install(["-g", chart, "--set", "finalizerGuard.enabled=false"]))).stderr).toMatch(
      /^warning: .* no hook/,
    );
  });

  test("a chart that does not exist, a wrong flag and a failed render each get a message, and leave no file", async (t) => {
    const { install, left } = installer();
    const chart = example("kiali-like");
    const faults = [
      [["rel", "./nothing"], /there is no chart folder at \.\/nothing/],
      [["rel", "nobody/nothing"], /Helm cannot pull it: repo nobody not found/],
      [["rel", chart, "--wrong"], /unknown flag: --wrong/],
      [["rel", chart, "--wrong", "value"], /unknown flag: --wrong/],
      [["rel", chart, "--set"], /flag needs an argument: --set/],
      [[chart], /takes a release and a chart/],
      [["rel", chart, "--config", "none.yaml"], /there is no file none.yaml/],
      [["rel", chart, "-f", "none.yaml"], /does not render: .*none.yaml/],
      [["rel", chart, "--set", "console={a,b:[}"], /kiali-like does not render: .*console.yaml/],
      [["rel", await packaged(chart), "--verify"], /could not load provenance file/],
    ];
    for (const [args, message] of faults) {
      const { exitCode, stderr } = await install(args);
      t.expect([exitCode, stderr, left()]).toEqual([1, t.expect.stringMatching(message), []]);
      t.expect(stderr).not.toMatch(/\n\s+at |finalizer-guard-\w{6}/);
    }
  });

  test.for([
    ["template", "The release was not changed"],
    ["install", "helm status rel -n default"],
  ])("Ctrl-C during helm %s leaves no file", async ([HANG, advice], t) => {
    const { install, left, notes } = installer(4, { HANG });
    const running = install(["rel", await packaged(example("kiali-like"))]);
    await vi.waitUntil(() => existsSync(join(notes, "hanging")), { timeout: 120_000 });
    t.expect(left()).not.toEqual([]);
    running.kill("SIGINT");
    const { exitCode, stderr } = await running;
    t.expect([exitCode, stderr, left()]).toEqual([130, t.expect.stringMatching(`interrupted.*\n.*${advice}`), []]);
  });
});
