import { expect, test } from "vitest";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { example, helm, helms, ok, plugin, rendered, snapshot, write } from "../../support/tools.ts";

const isPolicy = ({ kind }) => kind.startsWith("ValidatingAdmissionPolicy");

test("protect prints the policies that the chart renders", async () => {
  const chart = example("strimzi-like");
  const { stdout: input } = await ok(helm(4, ["template", "rel", chart, "-n", "ns", "--include-crds"]));
  await ok(plugin(["inject", chart]));
  expect((await rendered(chart)).filter(isPolicy)).toEqual([]);
  const specs = (objects) =>
    JSON.parse(
      JSON.stringify(objects.filter(isPolicy).map(({ spec }) => spec)).replace(
        /[\w-]+-finalizer-guard-\w{8}/g,
        "GUARD",
      ),
    );
  const printed = specs(parseManifests((await ok(plugin(["protect", "-"], { input }))).stdout));
  expect(printed).toHaveLength(4);
  for (const major of helms) {
    const inChart = specs(
      await rendered(chart, ["--set", "finalizerGuard.namespaceGuard=true", "--kube-version", "1.30.0"], { major }),
    );
    expect(inChart).toHaveLength(4);
    expect(inChart).toEqual(expect.arrayContaining(printed));
  }
});

test.for([undefined, "Thank you.", "Thank you.\r\n"])(
  "before 1.30 the chart renders without policies and says so; NOTES.txt %j comes back",
  async (notes) => {
    const chart = write(example("sdk-like"), notes ? { "templates/NOTES.txt": notes } : {});
    const original = snapshot(chart);
    await ok(plugin(["inject", chart, "--namespace-guard"]));
    await ok(plugin(["inject", chart, "--check"]));
    const old = await rendered(chart, ["--kube-version", "1.29.5-eks"]);
    expect(old.filter(isPolicy)).toEqual([]);
    expect(JSON.stringify(old)).toContain("the namespace guard is off");
    await ok(plugin(["eject", chart]));
    expect(snapshot(chart)).toEqual(original);
  },
);
