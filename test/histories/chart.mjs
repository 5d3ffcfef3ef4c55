import { readFileSync } from "node:fs";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
/** The examples' image is one that every test cluster has. */
const image = read("../../examples/sdk-like/values.yaml").match(/^image: (.+)$/m)[1];

/** What `inject` is told, so that the oracle need not know which scope a chart would earn. */
export const injectedScope = "namespace";
export const groupOf = (id) => `${id}.example.com`;

export const crdsOf = (id, annotations) =>
  ["Vat", "Tap"].map((kind) => {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    return {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${groupOf(id)}`, labels: { play: id }, annotations },
      spec: {
        group: groupOf(id),
        scope: "Namespaced",
        names: { kind, plural },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    };
  });

export const keepPolicy = { "helm.sh/resource-policy": "keep" };
export const selector = { matchLabels: { disposable: "yes" } };

/** The manifest of a history's object. `hook` is the event that makes it. */
export function manifestOf(id, { kind, name, namespace, keep, selected, carrier, hook }) {
  const claim = { accessModes: ["ReadWriteOnce"], storageClassName: "", resources: { requests: { storage: "1Mi" } } };
  return {
    apiVersion: kind === "Vat" || kind === "Tap" ? `${groupOf(id)}/v1` : "v1",
    kind,
    metadata: {
      name,
      namespace: `${id}-${namespace}`,
      labels: {
        play: id,
        ...(selected && selector.matchLabels),
        ...(carrier && { [`${groupOf(id)}/carrier`]: "yes" }),
      },
      ...((keep || hook) && { annotations: { ...(keep && keepPolicy), ...(hook && { "helm.sh/hook": hook }) } }),
    },
    ...(kind === "PersistentVolumeClaim" && { spec: claim }),
  };
}

const documents = (objects) => objects.map((object) => `---\n${JSON.stringify(object)}\n`).join("");

const templatedCrds = (id) => `{{- if and .Values.crds .Values.keepCrds }}
${documents(crdsOf(id, keepPolicy))}
{{- else if .Values.crds }}
${documents(crdsOf(id))}
{{- end }}
`;

const objects = (id) => `{{- range .Values.objects }}
---
{{ toYaml . }}
{{- end }}
{{- if .Values.makesNamespace }}
---
apiVersion: v1
kind: Namespace
metadata: {name: ${id}-made, labels: {play: ${id}}}
{{- end }}
`;

/** The API server refuses a Service without ports. Helm applies it after the CRDs and before the operator. */
const failure = `{{- with .Values.fail }}
apiVersion: v1
kind: Service
metadata:
  name: refused
  {{- if ne . "apply" }}
  annotations: {helm.sh/hook: {{ . }}}
  {{- end }}
spec: {type: ClusterIP}
{{- end }}
`;

const naming = `{{- $name := .Values.name | default (print .Release.Name "-operator") }}`;

/** A right to create claims would earn the scope `release`, and so hide a narrowing that got lost. */
const rbac = (id) => `${naming}
{{- $role := ternary "ClusterRole" "Role" (eq .Values.watch "cluster") }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $name }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata: {name: ${id}-{{ $name }}, labels: {play: ${id}}}
rules:
  - {apiGroups: [${groupOf(id)}], resources: [vats, taps], verbs: [get, list, watch, update, patch]}
  - {apiGroups: [${groupOf(id)}], resources: [vats/status, taps/status, vats/finalizers], verbs: [update]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, update, patch]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata: {name: ${id}-{{ $name }}, labels: {play: ${id}}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: ${id}-{{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace }}}]
`;

const operator = (id) => `${naming}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}}
data:
  operator.mjs: {{ .Files.Get "files/operator.mjs" | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}, labels: {play: ${id}}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec:
      serviceAccountName: {{ $name }}
      terminationGracePeriodSeconds: 1
      containers:
        - name: ${id}
          image: ${image}
          command: [node, /operator/operator.mjs]
          env:
            - {name: GROUP, value: ${groupOf(id)}}
            {{- if eq .Values.watch "namespace" }}
            - {name: WATCH_NAMESPACE, value: {{ .Release.Namespace }}}
            {{- end }}
          volumeMounts: [{name: operator, mountPath: /operator}]
      volumes: [{name: operator, configMap: {name: {{ $name }}}}]
`;

/**
 * The files of a chart. The operator's comes with its CRDs `templated`, in the crds/ `folder`, or `bare` of them.
 * `objects` is another project's, and has no operator.
 */
export function chartFiles(variant, id) {
  const shared = { "templates/objects.yaml": objects(id) };
  if (variant === "objects")
    return {
      ...shared,
      "Chart.yaml": `apiVersion: v2\nname: ${id}-objects\nversion: 1.0.0\n`,
      "values.yaml": "crds: false\nobjects: []\n",
      "templates/definitions.yaml": templatedCrds(id),
    };
  return {
    ...shared,
    "Chart.yaml": `apiVersion: v2\nname: ${id}\nversion: 1.0.0\n`,
    "values.yaml": 'name: ""\nwatch: cluster\nreplicas: 1\ncrds: true\nkeepCrds: false\nfail: ""\nobjects: []\n',
    "files/operator.mjs": read("operator.mjs"),
    "templates/operator.yaml": operator(id),
    "templates/rbac.yaml": rbac(id),
    "templates/failure.yaml": failure,
    ...(variant === "templated" && { "templates/definitions.yaml": templatedCrds(id) }),
    ...(variant === "folder" && { "crds/definitions.yaml": documents(crdsOf(id)) }),
  };
}
