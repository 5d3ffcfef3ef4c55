import { join } from "node:path";
import { expect, test } from "vitest";
import { placeSamples, readSamples } from "../../../src/commands/verify/samples.ts";
import { example, helms, plugin, scratch, write } from "../../support/tools.ts";

const widget = "apiVersion: acme.io/v1\nkind: Widget\nmetadata:\n  name: a\n";
const samplesIn = (files) => readSamples([write(scratch(), files)]);

test("samples are read as kubectl reads them", async () => {
  const text = `\ufeff# Sample.\r\n---\r\n${widget}  uid: x\nspec: {enabled: yes, day: 2030-01-01, at: 12:30}\n---\n`;
  expect(await samplesIn({ "deep/a.YML": text })).toMatchObject([
    { metadata: expect.not.objectContaining({ uid: "x" }), spec: { enabled: true, day: "2030-01-01", at: "12:30" } },
  ]);
});

test("a folder gives its lists and JSON, and not its other files", async () => {
  const list = {
    apiVersion: "v1",
    kind: "List",
    items: [{ apiVersion: "v1", kind: "Secret", metadata: { generateName: "s-" } }],
  };
  const files = {
    "a.yaml": widget,
    "b.json": JSON.stringify(list),
    "kustomization.yaml": "resources: []",
    "README.md": "x",
    "._a.yaml": "\0",
  };
  expect((await samplesIn(files)).map(({ metadata }) => metadata.name)).toEqual(["a", "s-sample"]);
});

test.for([
  [{}, "holds no Kubernetes object"],
  [{ "a.yaml": "replicas: 1" }, "a.yaml holds a document without apiVersion and kind"],
  [{ "a.yaml": "just text" }, "a.yaml holds a document without apiVersion and kind"],
  [{ "a.yaml": "apiVersion: v1\nkind: Secret" }, "has no name"],
  [{ "a.yaml": "a: [" }, "a.yaml is not valid YAML"],
])("bad samples name their cause: %j", async ([files, cause]) => {
  await expect(samplesIn(files)).rejects.toThrow(cause);
});

test("a sample never goes into a namespace that the run does not make", () => {
  const object = (kind, name, namespace) => ({ apiVersion: "v1", kind, metadata: { name, namespace } });
  const samples = [undefined, "default", "team"].map((namespace) => object("Secret", "s", namespace));
  const placed = placeSamples(samples, [object("Namespace", "team")], "home");
  expect(placed.map(({ metadata }) => metadata.namespace)).toEqual(["home", "home", "team"]);
});

test.for(helms)("Helm %i: verify never uses the current context, and its report says so", async (major) => {
  const kubeconfig = {
    clusters: [{ name: "prod", cluster: { server: "https://prod.invalid" } }],
    contexts: [{ name: "prod", context: { cluster: "prod" } }],
    "current-context": "prod",
  };
  const env = { KUBECONFIG: join(write(scratch(), { config: JSON.stringify(kubeconfig) }), "config") };
  const verify = (output) => plugin(["verify", example("kiali-like"), "-o", output], { major, env });
  expect(await verify("text")).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining("never uses the current context"),
  });
  expect((await verify("github")).stdout).toMatch(/^::error title=.* could not be verified::/);
  const [{ invocations, tool }] = JSON.parse((await verify("sarif")).stdout).runs;
  expect([invocations[0].executionSuccessful, tool.driver.rules[0].id]).toEqual([false, "uninstall-fails"]);
});
