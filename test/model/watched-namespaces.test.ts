import { expect, test } from "vitest";
import { watchedNamespaces } from "../../src/model/watched-namespaces.ts";

const field = (name, fieldPath) => ({ name, valueFrom: { fieldRef: { fieldPath } } });

test.for([
  [{ env: [{ name: "WATCH_NAMESPACE", value: "" }] }, undefined],
  [{ env: [{ name: "WATCH_NAMESPACE", value: "*" }] }, undefined],
  [{ env: [{ name: "WATCH_NAMESPACE", value: '""' }] }, undefined],
  [{ env: [{ name: "APP_WATCHED_NAMESPACES", value: "a, b" }] }, ["a", "b"]],
  [{ env: [{ name: "WATCH_NAMESPACE_SELECTOR", value: "a" }] }, undefined],
  [{ env: [field("WATCH_NAMESPACE", "metadata.namespace")] }, ["own"]],
  [{ env: [field("WATCH_NAMESPACE", "metadata.annotations['olm.targetNamespaces']")] }, ["target"]],
  [{ env: [field("POD_NAMESPACE", "metadata.namespace")] }, undefined],
  [{ env: [field("NS", "metadata.namespace")], args: ["--watch-namespace=$(NS)"] }, ["own"]],
  [{ args: ["--watch-namespaces", "a,b"] }, ["a", "b"]],
  [{ args: ["--watch-all-namespaces=false"] }, ["own"]],
  [{ args: ["--leader-election-namespace=a"] }, undefined],
])("%j", ([container, expected]) => {
  const template = {
    metadata: { annotations: { "olm.targetNamespaces": "target" } },
    spec: { containers: [{ name: "proxy" }, container] },
  };
  expect(watchedNamespaces(template, "own")).toEqual(expected);
});
