import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, test } from "vitest";
import {
  clusterRoleBindings,
  clusterRoles,
  crds,
  create,
  createCrd,
  get,
  list,
  patch,
  remove,
  until,
} from "../support/cluster.ts";
import { asInstalled, clusterExtension, extensionFinalizer, objectSetOf, olmV1 } from "../support/extensions.ts";
import { said, scenario, typeWayOn } from "../support/scenario.ts";
import { ok, plugin, rendered, scratch, write } from "../support/tools.ts";

const [extensions, objectSets] = [`clusterextensions.${olmV1}`, `clusterobjectsets.${olmV1}`];
const resources = {
  CustomResourceDefinition: crds,
  ServiceAccount: "serviceaccounts",
  ConfigMap: "configmaps",
  Deployment: "deployments.apps",
  ClusterRole: clusterRoles,
  ClusterRoleBinding: clusterRoleBindings,
};

beforeAll(async () => {
  for (const kind of ["ClusterExtension", "ClusterObjectSet"])
    await createCrd(olmV1, kind, { scope: "Cluster" }).catch((error) => {
      if (error.status !== 409) throw error;
    });
});

/** OLM's finalizers delete nothing. All else is the garbage collector's doing. */
async function playOlm({ onTestFinished }, s, withObjectSet) {
  const extension = await patch(extensions, undefined, s.id, { metadata: { finalizers: [extensionFinalizer] } });
  const objectSet = withObjectSet ? await create(objectSets, objectSetOf(extension)) : undefined;
  const bundle = await rendered(s.chart, ["-n", s.ns, "--include-crds", ...s.shape.bare], { release: s.id });
  for (const { source: _, ...object } of bundle)
    await create(resources[object.kind], asInstalled(object, extension, { objectSet }));
  const own = [
    [extensions, s.id],
    [objectSets, `${s.id}-1`],
  ];
  const finalize = async () => {
    for (const [resource, name] of own)
      if ((await get(resource, undefined, name))?.metadata.deletionTimestamp)
        await patch(resource, undefined, name, { metadata: { finalizers: null } });
  };
  let running = true;
  const controller = (async () => {
    for (; running; await sleep(300)) await finalize();
  })();
  onTestFinished(async () => {
    running = false;
    await controller;
    for (const [resource, name] of own) await remove(resource, undefined, name);
    await finalize();
  });
}

/** A release of an extension and, once OLM has installed that, of one Console. */
async function extensionRelease(t, { major, withObjectSet, guarded }) {
  const s = await scenario(t, "kiali-like", { major, guard: false });
  const own = { apiVersion: `${s.group}/v1`, kind: "Console", metadata: { name: "own" }, spec: {} };
  const template = (value, object) => `{{- if .Values.${value} }}\n# OLM\n${JSON.stringify(object)}\n{{- end }}\n`;
  const chart = write(scratch(), {
    "Chart.yaml": "apiVersion: v2\nname: installer\nversion: 1.0.0\n",
    "values.yaml": "extension: true\nconsole: false\n",
    "templates/extension.yaml": template("extension", clusterExtension(s.id, s.ns)),
    "templates/console.yaml": template("console", own),
  });
  if (guarded) await ok(plugin(["inject", chart, "--kind", s.resource()], { major }));
  await ok(s.helm(["install", "rel", chart]));
  await playOlm(t, s, withObjectSet);
  await until("the kind is served", async () => (await get(crds, undefined, s.resource())).status.conditions);
  await s.addFinalized("theirs", { namespace: await s.namespace("team") });
  await ok(s.helm(["upgrade", "rel", chart, "--set", "console=true"]));
  await s.finalizersOn(2);
  await s.operatorReady(s.ns, `${s.id}-operator`);
  const remains = async () => [
    ...((await get(crds, undefined, s.resource())) ? ["crd"] : []),
    ...(await list("pods", s.ns, { labelSelector: "!job-name" })).map(() => "pod"),
    ...(await s.objects()),
    ...(await s.outside()),
  ];
  const untouched = ["crd", "pod", "consoles/own", "consoles/theirs", "own", "theirs"];
  t.expect(await remains()).toEqual(untouched);
  return { s, chart, remains, untouched };
}

test.concurrent("plain Helm hangs another team's object, as audit foresees and doctor explains", async (t) => {
  const { s, remains } = await extensionRelease(t, { major: 3 });
  // A finalizer that takes a moment loses the race against the operator's removal for certain.
  await s.patch("consoles", "theirs", { spec: { cleanupSeconds: 600 } }, `${s.id}-team`);
  const audit = await s.plugin(["audit", "rel"]);
  t.expect([audit.exitCode, audit.stdout]).toEqual([2, t.expect.stringMatching(/theirs.*destroyed.*CRD/)]);

  await ok(s.uninstall());
  await until("the object is being deleted", async () => (await s.objects()).includes("consoles/theirs!"));
  await s.noPods();
  t.expect(await remains()).toEqual(t.expect.arrayContaining(["crd", "consoles/theirs!", "theirs"]));
  const { stdout } = await s.plugin(["doctor", "-n", `${s.id}-team`]);
  t.expect(stdout).toContain(`came with ClusterExtension ${s.id}, and is gone`);
});

test.concurrent("the client refuses for that object, and with a wider scope leaves nothing", async (t) => {
  const { s, remains, untouched } = await extensionRelease(t, { major: 4 });
  const refused = await s.plugin(["uninstall", "rel", "--scope", "release"]);
  t.expect([refused.exitCode, refused.stdout]).toEqual([2, t.expect.stringMatching(/theirs.* would be destroyed/)]);
  t.expect(await remains()).toEqual(untouched);

  await ok(s.plugin(["uninstall", "rel", "--scope", "namespace"]));
  t.expect(await remains()).toEqual([]);
});

test.concurrent("a guarded chart refuses to drop the extension, and its hook drains first", async (t) => {
  const given = { major: 4, withObjectSet: true, guarded: true };
  const { s, chart, remains, untouched } = await extensionRelease(t, given);
  const dropped = await s.helm(["upgrade", "rel", chart, "--set", "extension=false"]);
  t.expect(said(dropped)).toContain(`theirs would be destroyed: its CRD goes with ClusterExtension ${s.id}`);
  const refused = said(await s.uninstall());
  t.expect(refused).toMatch(/theirs.* would be destroyed/);
  t.expect(await remains()).toEqual(untouched);

  await typeWayOn(s, refused, 1);
  await ok(s.uninstall());
  await until("nothing is left", async () => (await remains()).length === 0);
});
