import { expect, test } from "vitest";
import { client, conditionsOf, crds, create, createCrd, get, patch, remove, until } from "../../support/cluster.ts";
import { scenario } from "../../support/scenario.ts";
import { diagnosed, follow } from "../../support/stuck.ts";

test("doctor names a dead APIService, and its command frees the namespace", async (t) => {
  const s = await scenario(t, "kiali-like", { guard: false });
  const [apiServices, name] = ["apiservices.apiregistration.k8s.io", `v1.${s.group}`];
  const spec = {
    group: s.group,
    version: "v1",
    groupPriorityMinimum: 1,
    versionPriority: 1,
    insecureSkipTLSVerify: true,
    service: { name: "gone", namespace: s.ns },
  };
  await create(apiServices, { metadata: { name }, spec });
  t.onTestFinished(() => remove(apiServices, undefined, name));
  await remove("namespaces", undefined, s.ns);
  await until("the namespace is blocked", async () => (await conditionsOf(s.ns)).includes("DiscoveryFailed"));

  const { level, repair } = await diagnosed(s, "dead-api-service");
  expect(level).toBe("stuck");
  expect(repair[0]).not.toContain("bring its pods back");
  await follow(s, repair, "delete apiservice");
  await s.namespaceGone();
});

test("doctor names a dead conversion webhook, and its command makes the objects readable", async (t) => {
  const s = await scenario(t, "kiali-like", { guard: false });
  const resource = await createCrd(s.group, "Thing");
  await create(resource, { metadata: { name: "old", namespace: s.ns } });
  const [v1] = (await get(crds, undefined, resource)).spec.versions;
  const conversion = {
    strategy: "Webhook",
    webhook: { conversionReviewVersions: ["v1"], clientConfig: { service: { name: "gone", namespace: s.ns } } },
  };
  await patch(crds, undefined, resource, {
    spec: {
      conversion,
      versions: [
        { ...v1, storage: false },
        { ...v1, name: "v2" },
      ],
    },
  });

  const { level, repair } = await diagnosed(s, "dead-conversion-webhook");
  expect(level).toBe("stuck");
  await expect(client.find(`/apis/${s.group}/v2/namespaces/${s.ns}/things/old`, { once: true })).rejects.toMatchObject({
    refusedBy: "conversion-webhook",
  });
  await follow(s, repair, "patch crd");
  await until("doctor is content", async () => (await s.plugin(["doctor"])).exitCode === 0);
});
