import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { narrowerValues } from "../../../src/commands/inject/earlier-copy/narrower-values.ts";
import { withGuardValues } from "../../../src/commands/inject/values/set-values.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { releasedChart } from "../../support/released.ts";
import { edit, example, ok, plugin, read, rendered, scratch, snapshot, write } from "../../support/tools.ts";

const config = ".finalizer-guard.yaml";
const mirror = "mirror.example.com/node:24";
const inject = (...args) => ok(plugin(["inject", ...args]));
const valuesOf = (chart) => parse(read(chart, "values.yaml")).finalizerGuard;
const planOf = async (chart) => guardsIn(await rendered(chart))[0].plan;
const editValues = (chart, ...pairs) =>
  edit(chart, "values.yaml", (text) => pairs.reduce((result, [was, is]) => result.replace(was, is), text));
const adding = (line) => [/^ {2}scope: .*\n/m, `$&  ${line}\n`];
const narrowings = [adding("dryRun: true # until Monday"), adding("selector: {matchLabels: {team: a}}")];

async function vendored(flags = [], chart = example("strimzi-like")) {
  const copy = join(scratch(), "copy");
  await inject(chart, "--destination", copy, ...flags);
  return { chart, copy, again: (...more) => plugin(["inject", chart, "--destination", copy, "--force", ...more]) };
}

describe.concurrent("replacing a copy", () => {
  test("keeps what flags chose, until a flag says otherwise", async ({ expect }) => {
    const flags = [
      "--scope",
      "release",
      "--image",
      mirror,
      "--namespace-guard",
      "--kind",
      "extras.strimzi-like.example.com",
    ];
    const { copy, again } = await vendored([...flags, "--set", "broker=other"]);
    const first = snapshot(copy);
    await ok(again());
    expect(snapshot(copy)).toEqual(first);
    await ok(again("--scope", "cluster", "--no-namespace-guard"));
    expect(valuesOf(copy)).toMatchObject({ scope: "cluster", image: { tag: "24" } });
    expect(valuesOf(copy)).not.toHaveProperty("namespaceGuard");
    await inject(copy, "--check");
  });

  test("keeps an edited block, an author's configuration and the values file that it names", async ({ expect }) => {
    const { copy, again } = await vendored(["--scope", "cluster"]);
    const choices = `# mine
kinds: {exclude: [brokers.strimzi-like.example.com]}
operators: {exclude: [webhook]}
carriers: [{resource: services, finalizers: [lb.io/]}]
render: {valueFiles: [ci/mine.yaml]}
`;
    write(copy, { [config]: choices, "ci/mine.yaml": "broker: mine\n" });
    editValues(
      copy,
      ...narrowings,
      ["scope: cluster", "scope: release"],
      adding("rbac: {clusterWide: false}"),
      adding("onStrand: warn"),
    );
    const values = valuesOf(copy);
    await ok(again());
    expect([valuesOf(copy), read(copy, config), read(copy, "ci/mine.yaml")]).toEqual([
      values,
      choices,
      "broker: mine\n",
    ]);
    const { policy, kinds, carriers } = await planOf(copy);
    expect(policy).toMatchObject({ scope: "release", dryRun: true, selector: { matchLabels: { team: "a" } } });
    expect([kinds[0].role, carriers]).toEqual(["excluded", [{ resource: "services", finalizers: ["lb.io/"] }]]);
    await inject(copy, "--check");
  });

  test("keeps the choices of one that the released version wrote", async ({ expect }) => {
    const [{ chart: copy }, { chart }] = [releasedChart("guarded"), releasedChart("unguarded")];
    editValues(copy, ["dryRun: false", "dryRun: true"], ["selector: {}", "selector: {matchLabels: {team: a}}"]);
    const [values, choices] = [valuesOf(copy), parse(read(copy, config))];
    await inject(chart, "--destination", copy, "--force");
    expect(values).toMatchObject(valuesOf(copy));
    expect(valuesOf(copy)).toMatchObject({ dryRun: true, selector: values.selector, image: { tag: "22.11.0" } });
    expect(parse(read(copy, config))).toEqual(choices);
  });

  test("takes the narrower where the new chart has a guard of its own, and says so", async ({ expect }) => {
    const { chart, copy, again } = await vendored(["--scope", "cluster", "--image", mirror]);
    editValues(copy, ...narrowings, adding("purge: true"));
    write(chart, { [config]: "scope: release\nkinds: {exclude: [brokers.strimzi-like.example.com]}\n" });
    await inject(chart);
    editValues(chart, adding("selector: {matchLabels: {tier: b}}"));
    expect((await ok(again())).stderr).toContain('had scope "cluster", but the chart\'s own "release" is narrower');
    const { policy, kinds } = await planOf(copy);
    expect(policy).toMatchObject({ scope: "release", purge: false, dryRun: true });
    expect([policy.selector, kinds[0].role]).toEqual([{ matchLabels: { team: "a", tier: "b" } }, "excluded"]);
    expect(valuesOf(copy).image.registry).toBe("mirror.example.com");
  });

  test("narrows a scope that no one chose, if the new chart no longer earns it", async ({ expect }) => {
    const { chart, copy, again } = await vendored([], example("sdk-like"));
    expect(valuesOf(copy).scope).toBe("namespace");
    const claims = '  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [create, delete]}\n';
    edit(chart, "templates/rbac.yaml", (text) => text.replace("rules:\n", `rules:\n${claims}`));
    await ok(again());
    expect(valuesOf(copy).scope).toBe("release");
  });

  test("refuses to lose the values of a subchart's guard", async ({ expect }) => {
    const { copy, again } = await vendored();
    edit(copy, "values.yaml", (text) => `${text}sub:\n  finalizerGuard: {dryRun: true}\n`);
    const before = snapshot(copy);
    const { exitCode, stderr } = await again();
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('sub.finalizerGuard: {"dryRun":true}')]);
    expect(snapshot(copy)).toEqual(before);
  });

  test("--dry-run shows what would be written, and refuses what would be refused", async ({ expect }) => {
    const { chart, copy, again } = await vendored(["--scope", "release"]);
    editValues(copy, ...narrowings);
    const before = snapshot(copy);
    expect((await ok(again("--dry-run"))).stdout).toMatch(/^\+ {2}scope: release$[\s\S]*^\+ {2}dryRun: true$/m);
    expect((await plugin(["inject", chart, "--destination", copy, "--dry-run"])).exitCode).toBe(2);
    expect([snapshot(copy), readdirSync(dirname(copy))]).toEqual([before, ["copy"]]);
  });
});

describe.concurrent("injecting again", () => {
  test("a forced flag changes only its own value in an edited block", async ({ expect }) => {
    const chart = example("kiali-like");
    await inject(chart, "--scope", "namespace");
    editValues(chart, ...narrowings);
    const before = read(chart, "values.yaml");
    await inject(chart, "--scope", "release", "--force");
    expect(read(chart, "values.yaml")).toBe(before.replace("scope: namespace", "scope: release"));
    await inject(chart, "--check");
  });

  test.for(["inject", "inject --force", "lint --fix"])(
    "%s lets no saved flag undo an edit",
    async (command, { expect }) => {
      const chart = example("kiali-like");
      await inject(chart, "--scope", "cluster", "--image", mirror, "--no-namespace-guard");
      editValues(
        chart,
        ["scope: cluster", "scope: release"],
        ['tag: "24"', 'tag: "25"'],
        adding("namespaceGuard: true"),
      );
      const before = read(chart, "values.yaml");
      await ok(plugin([...command.split(" "), chart]));
      expect(read(chart, "values.yaml")).toBe(before);
    },
  );

  test("--force alone does not let an author's configuration widen an edited block", async ({ expect }) => {
    const chart = write(example("kiali-like"), { [config]: "scope: cluster\n" });
    await inject(chart);
    editValues(chart, ["scope: cluster", "scope: release"]);
    const { exitCode, stderr } = await plugin(["inject", chart, "--force"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--scope cluster --force")]);
    await inject(chart, "--scope", "cluster", "--force");
    expect(valuesOf(chart).scope).toBe("cluster");
  });

  test("an image stays although an author's configuration could not save it", async ({ expect }) => {
    const chart = write(example("kiali-like"), { [config]: "# mine\n" });
    await inject(chart, "--image", mirror);
    await inject(chart);
    expect(valuesOf(chart).image.registry).toBe("mirror.example.com");
  });
});

test("two selectors that want different values of one label match nothing", () => {
  const [a, b] = ["a", "b"].map((team) => ({ selector: { matchLabels: { team } } }));
  expect(narrowerValues(a, b).values.selector).toEqual({
    matchLabels: { team: "a" },
    matchExpressions: [{ key: "team", operator: "In", values: ["b"] }],
  });
});

test.for([
  ["CRLF", "a: 1\r\nfinalizerGuard:\r\n  scope: cluster\r\n\r\n  # why\r\n  purge: true\r\n# next\r\nb: 2\r\n"],
  ["an alias", "a: &a {x: y}\nfinalizerGuard:\n  scope: cluster\n  nodeSelector: *a\n"],
  ["braces", "finalizerGuard: {scope: cluster}\nb: 2"],
])("setting a value keeps every other byte of values with %s", ([, text]) => {
  expect(withGuardValues(text, { scope: "release" })).toBe(text.replace("cluster", "release"));
});
