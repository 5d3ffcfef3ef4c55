const rbac = "rbac.authorization.k8s.io/v1";

export const crd = (resource, kind, { spec = {}, annotations, ...more } = {}) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: resource, annotations },
  spec: {
    group: resource.replace(/^[^.]+\./, ""),
    names: { plural: resource.split(".")[0], kind },
    scope: "Namespaced",
    versions: [
      { name: "v1", storage: true, schema: { openAPIV3Schema: { properties: { spec: { properties: spec } } } } },
    ],
    ...more,
  },
});

export const rule = (group, resources, verbs = "get list watch update") => ({
  apiGroups: [group],
  resources: resources.split(" "),
  verbs: verbs.split(" "),
});

export const workload = (name, { account = name, kind = "Deployment", container = {} } = {}) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name },
  spec: {
    template: { spec: { serviceAccountName: account, containers: [{ name: "main", image: "app:1", ...container }] } },
  },
});

/** A ServiceAccount with a role and its binding. */
export const identity = (
  name,
  rules,
  { role = "ClusterRole", binding = `${role}Binding`, annotations, ...more } = {},
) => [
  { apiVersion: "v1", kind: "ServiceAccount", metadata: { name, annotations } },
  { apiVersion: rbac, kind: role, metadata: { name, annotations }, rules, ...more },
  {
    apiVersion: rbac,
    kind: binding,
    metadata: { name, annotations },
    roleRef: { kind: role, name },
    subjects: [{ kind: "ServiceAccount", name, namespace: "ns" }],
  },
];

export const asYaml = (...objects) =>
  objects
    .flat()
    .map((object) => `---\n${JSON.stringify(object)}\n`)
    .join("");
