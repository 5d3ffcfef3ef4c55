import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { storedChoices } from "../../../src/guard/stored-choices.ts";
import { example, helm, helms, ok, plugin, rendered, scratch, write } from "../../support/tools.ts";

let chart: string;
let umbrella: string;
let unguardedUmbrella: string;
const servers = "servers.sub.example.com";

beforeAll(async () => {
  chart = write(example("grafana-like", "sub"), { ".finalizer-guard.yaml": `kinds: {exclude: [${servers}]}\n` });
  await ok(plugin(["inject", chart]));
  [umbrella, unguardedUmbrella] = [1, 2].map(() => {
    const folder = write(scratch(), {
      "Chart.yaml": "apiVersion: v2\nname: umbrella\nversion: 1.0.0\n",
      "values.yaml": "sub: {finalizerGuard: {enabled: false}}\n",
    });
    cpSync(chart, join(folder, "charts", "sub"), { recursive: true });
    return folder;
  });
  await ok(plugin(["inject", umbrella]));
});

const valuesFile = (text) => ["-f", join(write(scratch(), { "values.yaml": text }), "values.yaml")];

describe.for(helms)("Helm %i", (major) => {
  test.for([
    ["{dryrun: true}", "dryrun is not a known value"],
    ["{rbac: {clusterwide: false}}", "rbac.clusterwide is not a known value"],
    ["{rbac.create: false}", "rbac.create is not a known value"],
    ["{resources: {limit: {}}}", "resources.limit is not a known value"],
    ["{selector: {team: a}}", "selector.team is not a known value"],
    [
      "{selector: {matchExpressions: [{key: a, operator: In, value: [b]}]}}",
      "selector.matchExpressions[0].value is not a known value",
    ],
    ["{selector: {matchExpressions: [{key: a, operator: NotIn}]}}", "selector.matchExpressions[0] must have"],
    [
      "{selector: {matchExpressions: [{key: a, operator: NotIn, values: [yes]}]}}",
      "selector.matchExpressions[0].values[0] must be a string",
    ],
    ["{selector: {matchLabels: {a.b/c: 1.10}}}", "selector.matchLabels.a.b/c must be a string"],
    ["{scope: all}", "scope must be release or namespace or cluster"],
    ["{purge: no-thanks}", "purge must be true or false"],
    ["{timeoutSeconds: 5m}", "timeoutSeconds must be a number"],
    ["{tolerations: [{key: a, value: 1}]}", "tolerations[0].value must be a string"],
    ["{podLabels: {a: true}}", "podLabels.a must be a string"],
    ["{enabled: false, image: {pullPolicy: never}}", "image.pullPolicy must be Always"],
  ])("finalizerGuard: %s fails the render", async ([values, cause]) => {
    const { stderr } = await helm(major, ["template", chart, ...valuesFile(`finalizerGuard: ${values}`)]);
    expect(stderr).toContain(`finalizerGuard.${cause}`);
  });

  test("a quoted boolean or number means what it says", async () => {
    const quoted = "finalizerGuard.rbac.clusterWide=false,finalizerGuard.timeoutSeconds=100,finalizerGuard.dryRun=true";
    expect(await rendered(chart, ["--set-string", quoted], { major })).toEqual(
      await rendered(chart, ["--set", quoted], { major }),
    );
  });

  test("an umbrella's guard is as narrow as the values of the subchart that it covers", async () => {
    const inner = "{scope: release, dryRun: true, selector: {matchLabels: {a: b}}, image: {registry: mirror.test}}";
    const values = valuesFile(`finalizerGuard: {selector: {matchLabels: {c: d}}}\nsub: {finalizerGuard: ${inner}}`);
    const objects = await rendered(umbrella, values, { major });
    expect(guardsIn(objects).map(({ plan }) => plan)).toMatchObject([
      {
        kinds: [{ role: "managed" }, { resource: servers, role: "excluded" }],
        policy: {
          scope: "release",
          dryRun: true,
          selector: { matchLabels: { c: "d" }, matchExpressions: [{ key: "a", operator: "In", values: ["b"] }] },
        },
      },
    ]);
    expect(objects.find(({ kind }) => kind === "Job").spec.template.spec.containers[0].image).toMatch(/^mirror.test\//);
  });

  test("an umbrella's own wider scope holds over a subchart's that is unchanged", async () => {
    const [{ plan }] = guardsIn(await rendered(umbrella, ["--set", "finalizerGuard.scope=cluster"], { major }));
    expect(plan.policy.scope).toBe("cluster");
  });

  test("a subchart's guard that is switched off leaves its choices in the manifest", async () => {
    const { stdout: text } = await ok(
      helm(major, ["template", unguardedUmbrella, "--set", "sub.finalizerGuard.scope=release"]),
    );
    expect(storedChoices([], { text })).toMatchObject({
      choices: { kinds: { exclude: [servers] } },
      policies: [{ scope: "release" }],
      faults: [],
    });
  });
});
