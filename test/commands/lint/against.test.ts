import { dirname } from "node:path";
import { describe, test } from "vitest";
import { packaged, serve } from "../../support/chart-server.ts";
import { annotateCrds, moveCrds, withSwitches } from "../../support/switches.ts";
import { edit, example, plugin, write } from "../../support/tools.ts";

const chart = (...off) =>
  edit(withSwitches(example("kiali-like")), "values.yaml", (text) =>
    text.replace(new RegExp(`^(${off.join("|")}): .*`, "gm"), "$1: false"),
  );

async function upgradeFindings(args, options) {
  const { stdout } = await plugin(["lint", "-o", "json", ...args], options);
  return JSON.parse(stdout).charts[0].findings.filter(({ rule }) => rule.startsWith("upgrade-"));
}

describe.concurrent("lint --against", () => {
  test.for([
    ["a moved CRD", () => [chart(), moveCrds(chart())], [/has moved from templates\/ to crds\//]],
    ["the same after a release that keeps it", () => [annotateCrds(chart()), moveCrds(chart())], []],
    [
      "a moved CRD that users had to switch on",
      () => [chart("crds"), moveCrds(chart("crds"))],
      [/an upgrade with crds=true deletes it/],
    ],
    [
      "an operator that goes with its resource",
      () => [chart(), chart("operator", "console")],
      [/removes Deployment/, /Console main in the same step/],
    ],
    [
      "topics that go with their cluster",
      () => [
        example("strimzi-like"),
        edit(example("strimzi-like"), "values.yaml", (text) => text.replace("broker: main", "broker:")),
      ],
      [/Topic orders in the same step as Broker main/, /Topic payments/],
    ],
  ])("%s", async ([, charts, messages], t) => {
    const [previous, next] = charts();
    const findings = await upgradeFindings([next, "--against", previous]);
    t.expect(findings.map(({ message }) => message)).toEqual(
      messages.map((message) => t.expect.stringMatching(message)),
    );
  });

  test("pulls the previous version, although the chart's folder has its name", async (t) => {
    const host = await serve(await packaged(chart()), t);
    const args = ["kiali-like", "--against", "kiali-like", "--repo", `http://${host}`, "--against-version", "0.1.0"];
    t.expect(await upgradeFindings(args, { cwd: dirname(chart("crds")) })).toMatchObject([
      { rule: "upgrade-deletes-crd", severity: "error" },
    ]);
  });

  test("a previous version that is missing or does not render is an error, and never clean", async (t) => {
    const broken = edit(chart(), "templates/console.yaml", () => "{{ fail 1 }}");
    const next = write(chart(), { "ci/some-values.yaml": "replicas: 2" });
    for (const previous of ["./nothing", broken])
      t.expect((await plugin(["lint", next, "--against", previous])).exitCode).toBe(1);
  });
});
