import { expect, test } from "vitest";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { example, helm, helms, ok, plugin, rendered, snapshot, write } from "../../support/tools.ts";

const isPolicy = ({ kind }) => kind.startsWith("ValidatingAdmissionPolicy");

test("protect prints the policies that the chart renders", async () => {
  const chart = write(example("strimzi-like"), { ".finalizer-guard.yaml": "carriers: [{resource: services}]\n" });
  const config = ["--config", `${chart}/.finalizer-guard.yaml`];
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
  const printed = specs(parseManifests((await ok(plugin(["protect", "-", ...config], { input }))).stdout));
  expect(printed).toHaveLength(6);
  for (const major of helms) {
    const inChart = specs(
      await rendered(chart, ["--set", "finalizerGuard.namespaceGuard=true", "--kube-version", "1.30.0"], { major }),
    );
    expect(inChart).toHaveLength(6);
    expect(inChart).toEqual(expect.arrayContaining(printed));
  }
});

test("protect keeps the exclusions and carriers of a guard among its manifests", async () => {
  const choices = {
    kinds: { exclude: ["topics.strimzi-like.example.com"] },
    carriers: [{ resource: "services" }, { resource: "nodes" }],
  };
  const chart = write(example("strimzi-like"), { ".finalizer-guard.yaml": JSON.stringify(choices) });
  await ok(plugin(["inject", chart]));
  const { stdout: input } = await ok(helm(4, ["template", "rel", chart, "-n", "ns", "--include-crds"]));
  const printed = parseManifests((await ok(plugin(["protect", "-"], { input }))).stdout);
  const [broker, carriers, ...others] = printed.filter(({ kind }) => kind === "ValidatingAdmissionPolicy");
  // A built-in paramKind would freeze the API server's cache of that kind at the first uninstall.
  expect([broker.spec.paramKind.kind, carriers.spec.paramKind, others]).toEqual(["Broker", undefined, []]);
  expect(carriers.spec.variables).toContainEqual({ name: "carriers", expression: '["services"]' });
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
