import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { Discovery } from "../../src/kube/discovery.ts";
import { configMaps, crds, namespaces, pathOf } from "../../src/kube/paths.ts";
import { remove } from "../../src/kube/removal.ts";
import { allKinds } from "../../src/kube/served-kinds.ts";
import { client as real, until } from "../support/cluster.ts";
import { builtInKinds } from "../support/fake-api/kinds.ts";
import { fakeApi } from "../support/fake-api/server.ts";
import { crd } from "../support/manifests.ts";

const hold = "example.org/hold";

/** Uses all that the fake has, through the product's own client, and notes what it sees. */
async function transcriptOf(client, id) {
  const notes = {};
  const group = `${id}.example.com`;
  const things = pathOf({ apiVersion: `${group}/v1`, plural: "things" }, id);
  const maps = pathOf(configMaps, id);
  const send = (method, path, body, type = Array.isArray(body) ? "json-patch" : "merge-patch") =>
    client.request(method, path, {
      body,
      contentType: method === "PATCH" ? `application/${type}+json` : undefined,
      once: true,
    });
  const statusOf = (asking) => asking.then(() => "ok").catch(({ status }) => status);
  const gone = (path) => until(`${path} is gone`, async () => !(await client.find(path)));
  const stateOf = async (path) => {
    const { deletionTimestamp, finalizers, ownerReferences } = (await client.request("GET", path)).metadata;
    return { terminating: Boolean(deletionTimestamp), finalizers, owners: ownerReferences?.map(({ name }) => name) };
  };
  const terminating = (path) => until(`${path} is terminating`, async () => (await stateOf(path)).terminating);
  const free = (path) => send("PATCH", path, { metadata: { finalizers: null } });
  const thing = (name, metadata) =>
    send("POST", things, { apiVersion: `${group}/v1`, kind: "Thing", metadata: { name, ...metadata }, spec: { name } });
  const map = (name, owners = [], metadata = {}) => {
    const reference = ({ metadata: { name, uid } }) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      name,
      uid,
      blockOwnerDeletion: true,
    });
    return send("POST", maps, { metadata: { name, ownerReferences: owners.map(reference), ...metadata } });
  };

  notes.beforeNamespace = await statusOf(map("early"));
  await send("POST", pathOf(namespaces), { metadata: { name: id } });
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  notes.beforeCrd = await statusOf(send("GET", things));
  await send(
    "POST",
    pathOf(crds),
    crd(`things.${group}`, "Thing", { versions: [{ name: "v1", served: true, storage: true, schema }] }),
  );
  notes.discovered = await until("it is served", () => new Discovery().resolve(client, `things.${group}`));
  notes.listed = (await allKinds(client)).kinds.filter(({ apiVersion }) => apiVersion.startsWith(group));
  notes.builtIn = await Promise.all(
    builtInKinds.map(({ apiVersion, plural }) =>
      new Discovery().resolve(client, [plural, ...apiVersion.split("/").slice(0, -1)].join(".")),
    ),
  );

  for (const name of ["c", "a", "e", "b", "d"]) await thing(name, { labels: name < "c" ? { early: name } : {} });
  const first = await send("GET", `${things}?limit=3`);
  await thing("f");
  const second = await send("GET", `${things}?limit=3&continue=${first.metadata.continue}`);
  notes.pages = [first, second].map(({ kind, items, metadata }) => [
    kind,
    items.map(({ spec }) => spec.name),
    Boolean(metadata.continue),
  ]);
  const names = (options) => client.list(things, ({ metadata, spec }) => `${metadata.name}${spec ? "" : "?"}`, options);
  for (const labelSelector of ["early", "!early", "early=a", "early!=a,early"])
    notes[labelSelector] = await names({ query: { labelSelector } });
  notes.metadataOnly = await names({ metadataOnly: true, query: { fieldSelector: "metadata.name=b" } });
  notes.twice = await statusOf(thing("a"));

  const held = `${things}/held`;
  const { uid, resourceVersion } = (await thing("held", { finalizers: [hold, "example.org/other"] })).metadata;
  await send("PATCH", held, { spec: { changed: true } });
  notes.preconditions = [
    await statusOf(send("DELETE", held, { preconditions: { uid: "another" } })),
    await statusOf(send("DELETE", held, { preconditions: { resourceVersion } })),
    await statusOf(send("DELETE", `${things}/missing`)),
    await stateOf(held),
  ];
  notes.deleted = [await remove(client, held, uid), await remove(client, held, uid), await stateOf(held)];
  notes.newFinalizer = await statusOf(send("PATCH", held, { metadata: { finalizers: [hold, "example.org/new"] } }));
  const takeOff = (value) =>
    send(
      "PATCH",
      held,
      ["test", "remove"].map((op) => ({ op, path: "/metadata/finalizers/1", value })),
    );
  notes.jsonPatch = [await statusOf(takeOff(hold)), await statusOf(takeOff("example.org/other")), await stateOf(held)];

  // With ConfigMaps, since the garbage collector takes up to half a minute to learn of a new kind.
  const [owner, other] = [await map("owner"), await map("other")];
  await map("grandchild", [await map("child", [owner], { finalizers: [hold] })]);
  await map("shared", [owner, other]);
  await send("DELETE", `${maps}/owner`, { propagationPolicy: "Background" });
  await terminating(`${maps}/child`);
  await until("it has lost an owner", async () => (await stateOf(`${maps}/shared`)).owners.length === 1);
  notes.background = await Promise.all(["child", "grandchild", "shared"].map((name) => stateOf(`${maps}/${name}`)));
  await free(`${maps}/child`);
  await gone(`${maps}/grandchild`);
  await map("dangling", [owner]);
  await gone(`${maps}/dangling`);
  await send("DELETE", `${maps}/other`, { propagationPolicy: "Orphan" });
  await gone(`${maps}/other`);
  notes.orphan = await stateOf(`${maps}/shared`);
  await map("blocking", [await map("patient")], { finalizers: [hold] });
  await send("DELETE", `${maps}/patient`, { propagationPolicy: "Foreground" });
  await terminating(`${maps}/blocking`);
  notes.foreground = await stateOf(`${maps}/patient`);
  await free(`${maps}/blocking`);
  await gone(`${maps}/patient`);

  const definition = pathOf(crds, undefined, `things.${group}`);
  await send("DELETE", definition);
  await until("only the held one is left", async () => (await names()).length === 1);
  notes.crd = await stateOf(definition);
  await free(held);
  await gone(definition);

  const namespace = pathOf(namespaces, undefined, id);
  await map("last", [], { finalizers: [hold] });
  await send("DELETE", namespace);
  await terminating(`${maps}/last`);
  await gone(`${maps}/shared`);
  notes.namespace = [await stateOf(namespace), await statusOf(map("late"))];
  await free(`${maps}/last`);
  await gone(namespace);
  return notes;
}

test("the fake API server answers as the real one does", async ({ onTestFinished }) => {
  const fake = await fakeApi();
  onTestFinished(fake.close);
  const id = `t${randomBytes(4).toString("hex")}`;
  const [faked, seen] = await Promise.all([fake.client, real].map((client) => transcriptOf(client, id)));
  expect(faked).toEqual(seen);
  expect(seen).toMatchObject({ twice: 409, deleted: [true, true, { terminating: true }], metadataOnly: ["b?"] });
  expect(seen.builtIn).not.toContain(undefined);
});
