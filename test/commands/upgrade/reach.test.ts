import { expect, test } from "vitest";
import { watchedNamespaces } from "../../../src/model/watched-namespaces.ts";
import { edit, example, ok, plugin, rendered } from "../../support/tools.ts";

const from = (name, fieldPath) => ({ name, valueFrom: { fieldRef: { fieldPath } } });
const containers = [
  {},
  { env: [{ name: "WATCH_NAMESPACE", value: "a, b" }] },
  { env: [{ name: "WATCH_NAMESPACE", value: "*" }] },
  { env: [from("OP_WATCH_NAMESPACES", "metadata.namespace")] },
  { env: [from("WATCH_NAMESPACE", "metadata.annotations['targets']")] },
  {
    env: [
      { name: "IGNORE_WATCH_NAMESPACE", value: "a" },
      { name: "NAMESPACE", value: "a" },
    ],
  },
  { args: ["--watch-namespace", "a", "--namespaces=b,c"] },
  { args: ["--watch-all-namespaces=false"] },
  { args: ["--watchNamespaces=$(HOME_NS)"], env: [from("HOME_NS", "metadata.namespace")] },
  { args: ["--watch-namespace=$(UNKNOWN)"] },
  { args: ["--leader-election-namespace=a", "--watch-namespace"] },
];

test("the templates read an operator's reach as the client does", async () => {
  const chart = edit(example("kiali-like"), "templates/operator.yaml", (text) =>
    text
      .replace(
        / {10}env:\n.*\n.*\n/,
        "          env: {{ toJson .Values.env }}\n          args: {{ toJson .Values.args }}\n",
      )
      .replace("  template:\n    metadata:\n", "$&      annotations: {targets: 'x,y'}\n"),
  );
  await ok(plugin(["inject", chart]));
  for (const container of containers) {
    const manifests = await rendered(
      chart,
      Object.entries(container).map(([key, value]) => `--set-json=${key}=${JSON.stringify(value)}`),
    );
    const { kinds } = JSON.parse(manifests.find(({ data }) => data?.["revision.json"]).data["revision.json"]);
    const watched = watchedNamespaces(manifests.find(({ kind }) => kind === "Deployment").spec.template, "ns");
    expect(Object.values(kinds)[0].reach, JSON.stringify(container)).toEqual(watched ?? [""]);
  }
});
