import { expect, test } from "vitest";
import { lacking } from "../../src/kube/access.ts";
import { fakeApi } from "../support/fake-api/server.ts";

const ten = [...Array(10).keys()];
const rights = ten.flatMap((kind) =>
  ten.map((place) => ({ verb: "delete", resource: `k${kind}s.demo.io`, namespace: `ns${place}` })),
);

test.for([
  ["everything", () => true, 0, 1],
  ["the API group", ({ group }) => group === "demo.io", 0, 2],
  ["all kinds but one", ({ resource }) => /^k[1-9]s$/.test(resource), 10, 22],
  ["all namespaces but one", ({ namespace = "" }) => /^ns[1-9]$/.test(namespace), 10, 32],
  ["nothing", () => false, 100, 122],
])("of 100 rights, an identity that holds %s lacks just the others", async ([, may, missing, reviews], t) => {
  const api = await fakeApi({ may });
  t.onTestFinished(api.close);
  const denied = rights.filter(
    ({ resource, namespace }) => !may({ group: "demo.io", resource: resource.split(".")[0], namespace }),
  );
  expect(await lacking(api.client, rights)).toEqual(denied);
  expect([denied.length, api.requests.length]).toEqual([missing, reviews]);
});
