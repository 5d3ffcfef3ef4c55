import { expect, test } from "vitest";
import { fakeHook } from "../support/hook.ts";

async function bound(t, setting) {
  const bindings = { name: "guard", namespaces: ["ns", "other"], cluster: true };
  const h = await fakeHook(t, { hook: { bindings }, ...setting });
  const put = (kind, name, namespace) => h.put("rbac.authorization.k8s.io/v1", kind, { name, namespace });
  for (const name of ["guard", "operator"]) {
    for (const namespace of bindings.namespaces) put("RoleBinding", name, namespace);
    put("ClusterRoleBinding", name);
  }
  const left = () => h.store.all().flatMap(({ kind, metadata }) => (kind.endsWith("Binding") ? metadata.name : []));
  return { ...h, left, applied: () => h.put("v1", "ConfigMap", { name: "guard-stand-down" }) };
}

test("only after a plain apply does the Job delete its own bindings", async (t) => {
  const h = await bound(t);
  await h.run();
  expect(h.left()).toHaveLength(6);
  h.applied();
  expect([(await h.run()).exitCode, h.left()]).toEqual([0, ["operator", "operator", "operator"]]);
});

test("a binding that it may not delete fails nothing, and the others go", async (t) => {
  const h = await bound(t, { may: ({ namespace }) => namespace !== "other" });
  h.applied();
  expect([(await h.run()).exitCode, h.left().filter((name) => name === "guard")]).toEqual([0, ["guard"]]);
});

test("a subchart's checking Job keeps its rights until it has ended", async (t) => {
  const h = await bound(t);
  h.applied();
  const check = h.put("batch/v1", "Job", { name: "guard-check" });
  await h.run({ jobName: "guard-check", checkOnly: true });
  const asked = () => h.requests.filter(({ path }) => path.endsWith("jobs/guard-check")).length;
  const draining = h.run();
  await expect.poll(asked, { timeout: 60_000 }).toBeGreaterThan(2);
  expect(h.left()).toHaveLength(6);
  h.store.update({ ...check, status: { succeeded: 1 } });
  await draining;
  expect(h.left()).toHaveLength(3);
});

test.for([
  { jobName: "prod-guard-v2", namespace: "ns" },
  { jobName: "guard", namespace: "other" },
])("a Job that became $namespace/$jobName deletes its own bindings, and nothing else", async (actual, t) => {
  const h = await bound(t);
  h.put("rbac.authorization.k8s.io/v1", "RoleBinding", { name: "prod-guard-v2" });
  const { exitCode, log } = await h.run({ actual });
  expect([exitCode, log]).toEqual([0, expect.stringContaining("renamed or moved")]);
  const deleted = h.requests.filter(({ method }) => method === "DELETE").map(({ path }) => path);
  expect(deleted).toContainEqual(expect.stringMatching(`/${actual.namespace}/rolebindings/${actual.jobName}$`));
  expect(deleted.filter((path) => !path.endsWith(`bindings/${actual.jobName}`))).toEqual([]);
});
