import { setTimeout as sleep } from "node:timers/promises";
import {
  applyCrds,
  clusterRoleBindings,
  clusterRoles,
  create,
  createCrd,
  get,
  list,
  patch,
  remove,
} from "./cluster.ts";
import { rendered } from "./tools.ts";

export const olm = (plural) => `${plural}.operators.coreos.com`;
const cleanup = "operators.coreos.com/csv-cleanup";

export async function createOlmCrds() {
  const versions = [
    {
      name: "v1alpha1",
      served: true,
      storage: true,
      schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
    },
  ];
  for (const kind of ["Subscription", "ClusterServiceVersion", "InstallPlan"]) {
    await createCrd("operators.coreos.com", kind, { versions }).catch((error) => {
      if (error.status !== 409) throw error;
    });
  }
}

/**
 * Does for a Subscription to a scenario's operator what OLM does, with the labels and owners that OLM 0.46 gives.
 * `finalizer` adds the clean-up that OLM has had since 0.27.
 */
export async function playOlm({ onTestFinished }, s, namespace, finalizer) {
  const name = `${s.id}.v1`;
  const component = { [`operators.coreos.com/${s.id}.${namespace}`]: "" };
  const labels = {
    ...component,
    "olm.owner": name,
    "olm.owner.kind": "ClusterServiceVersion",
    "olm.owner.namespace": namespace,
  };
  await applyCrds(s.chart);
  const objects = await rendered(s.chart, ["-n", namespace, ...s.shape.bare], { release: s.id });
  const csv = await create(olm("clusterserviceversions"), {
    metadata: {
      name,
      namespace,
      labels: component,
      annotations: { "olm.targetNamespaces": "" },
      finalizers: finalizer ? [cleanup] : [],
    },
    spec: {
      customresourcedefinitions: { owned: [{ name: s.resource() }] },
      install: {
        spec: {
          deployments: [{ name: `${s.id}-operator` }],
          clusterPermissions: [{ serviceAccountName: `${s.id}-operator` }],
        },
      },
    },
  });
  const ownedBy = ({ apiVersion, kind, metadata }) => [
    { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: false },
  ];
  const resources = {
    ServiceAccount: "serviceaccounts",
    ConfigMap: "configmaps",
    Deployment: "deployments.apps",
    ClusterRole: clusterRoles,
    ClusterRoleBinding: clusterRoleBindings,
  };
  for (const { source: _, metadata, ...object } of objects) {
    const place = object.kind.startsWith("Cluster") ? {} : { namespace, ownerReferences: ownedBy(csv) };
    await create(resources[object.kind], { ...object, metadata: { name: metadata.name, labels, ...place } });
  }
  await create(clusterRoles, { metadata: { name: `${s.id}-bundled`, labels: { "olm.owner": name } } });
  const plan = [{ resolving: name, resource: { kind: "ClusterRole", name: `${s.id}-bundled` } }];
  const subscription = await get(olm("subscriptions"), namespace, s.id);
  await create(olm("installplans"), {
    metadata: { name: s.id, namespace, ownerReferences: ownedBy(subscription) },
    spec: { clusterServiceVersionNames: [name] },
    status: { phase: "Complete", plan },
  });
  await patch(olm("subscriptions"), namespace, s.id, {
    status: { installedCSV: name, currentCSV: name, installPlanRef: { name: s.id } },
  });

  let running = finalizer;
  const controller = (async () => {
    for (; running; await sleep(300)) {
      if (!(await get(olm("clusterserviceversions"), namespace, name))?.metadata.deletionTimestamp) continue;
      for (const resource of [clusterRoles, clusterRoleBindings]) {
        for (const { metadata } of await list(resource, undefined, {
          labelSelector: `olm.owner=${name},olm.owner.kind`,
        }))
          await remove(resource, undefined, metadata.name);
      }
      await patch(olm("clusterserviceversions"), namespace, name, { metadata: { finalizers: null } });
    }
  })();
  onTestFinished(async () => {
    running = false;
    await controller;
    await patch(olm("clusterserviceversions"), namespace, name, { metadata: { finalizers: null } }).catch(() => {});
  });
}

/** All that is left of a subscribed operator, as `Kind/name`. */
export async function remainsOf(s, namespace) {
  const local = await Promise.all(
    [olm("subscriptions"), olm("clusterserviceversions"), "pods", "serviceaccounts"].map(async (resource) => [
      resource,
      await list(resource, namespace),
    ]),
  );
  const global = await Promise.all(
    [clusterRoles, clusterRoleBindings].map(async (resource) => [
      resource,
      await list(resource, undefined, { labelSelector: `olm.owner=${s.id}.v1,olm.owner.kind` }),
    ]),
  );
  const names = [...local, ...global].flatMap(([resource, objects]) =>
    objects.filter(({ metadata }) => metadata.name.includes(s.id)).map(() => resource.split(".")[0]),
  );
  return [...names, ...(await s.objects()), ...(await s.outside())];
}
