import { expect, test } from "vitest";
import { builtInKinds } from "../../src/commands/lint/api-server/built-in-kinds.ts";
import { hasStatus } from "../../src/kube/api-error.ts";
import { client } from "../support/cluster.ts";
import { accepted, refused } from "../support/hook-objects.ts";

const rootOf = (apiVersion) => (apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`);
const lists = new Map();

async function resourceOf(apiVersion, kind) {
  if (!lists.has(apiVersion)) lists.set(apiVersion, client.find(rootOf(apiVersion)));
  return (await lists.get(apiVersion))?.resources.find(
    (resource) => resource.kind === kind && !resource.name.includes("/"),
  );
}

/** What `kubectl create --dry-run=server` sends. */
async function isCreated(body) {
  const resource = await resourceOf(body.apiVersion, body.kind);
  if (!resource) return false;
  const namespace = resource.namespaced ? `/namespaces/${body.metadata.namespace ?? "default"}` : "";
  try {
    await client.request(
      "POST",
      `${rootOf(body.apiVersion)}${namespace}/${resource.name}?dryRun=All&fieldValidation=Strict`,
      { body },
    );
    return true;
  } catch (error) {
    if (hasStatus(error, 400, 404, 422)) return false;
    throw error;
  }
}

test("the API server refuses what lint calls invalid, and creates what lint lets pass", async () => {
  const expected = [...refused.map(([, object]) => [object, false]), ...accepted.map((object) => [object, true])];
  const wrong = [];
  for (const [object, created] of expected)
    if ((await isCreated(object)) !== created) wrong.push(JSON.stringify(object));
  expect(wrong).toEqual([]);
});

test("it serves the built-in kinds as lint lists them", async () => {
  for (const [kind, { served, removed = {}, clusterScoped = false }] of builtInKinds) {
    for (const apiVersion of served)
      expect((await resourceOf(apiVersion, kind))?.namespaced, kind).toBe(!clusterScoped);
    for (const apiVersion of Object.keys(removed)) expect(await resourceOf(apiVersion, kind), kind).toBeUndefined();
  }
});
