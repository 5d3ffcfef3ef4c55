const rbac = "rbac.authorization.k8s.io";
const container = { name: "c", image: "app:1" };
const object = (apiVersion, kind, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "a", ...metadata },
  ...rest,
});
const template = (pod = {}, metadata = {}) => ({
  metadata,
  spec: { restartPolicy: "Never", containers: [container], ...pod },
});
const job = (spec = {}, metadata = {}) =>
  object("batch/v1", "Job", { spec: { template: template(), ...spec } }, metadata);
const pod = (spec) => job({ template: template(spec) });
const inContainer = (fields, spec = {}) => pod({ containers: [{ ...container, ...fields }], ...spec });
const resources = (requests, limits) => inContainer({ resources: { requests, limits } });
const variable = (fields) => inContainer({ env: [{ name: "A", ...fields }] });
const mounts = (...volumeMounts) => inContainer({ volumeMounts }, { volumes: [{ name: "v", emptyDir: {} }] });
const toleration = (fields) => pod({ tolerations: [fields] });
const nodeTerms = (...nodeSelectorTerms) =>
  pod({ affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } } });
const map = (rest, metadata) => object("v1", "ConfigMap", rest, metadata);
const role = (rule, kind = "Role", metadata = {}) => object(`${rbac}/v1`, kind, { rules: [rule] }, metadata);
const binding = (roleRef, subject = {}, kind = "RoleBinding") =>
  object(`${rbac}/v1`, kind, {
    roleRef: { kind: "ClusterRole", name: "view", ...roleRef },
    subjects: [{ kind: "ServiceAccount", name: "a", ...subject }],
  });
const service = (spec, metadata) => object("v1", "Service", { spec }, metadata);
const egress = (rule) => object("networking.k8s.io/v1", "NetworkPolicy", { spec: { podSelector: {}, egress: [rule] } });
const cronJob = (schedule, metadata) =>
  object("batch/v1", "CronJob", { spec: { schedule, jobTemplate: { spec: { template: template() } } } }, metadata);
const deployment = (selector) =>
  object("apps/v1", "Deployment", {
    spec: { selector, template: template({ restartPolicy: null }, { labels: { a: "b" } }) },
  });
const claim = (accessModes, storage) =>
  object("v1", "PersistentVolumeClaim", { spec: { accessModes, resources: { requests: { storage } } } });
const read = { apiGroups: [""], resources: ["pods"], verbs: ["get"] };

/** Each with the end of the one field that lint names. A cluster test holds both lists against a real API server. */
export const refused = [
  ["apiVersion", { ...job(), apiVersion: "v1" }],
  ["apiVersion", { ...job(), apiVersion: "batch/v2" }],
  ["apiVersion", { ...cronJob("@daily"), apiVersion: "batch/v1beta1" }],
  ["apiVersion", { ...role(read), apiVersion: `${rbac}/v1beta1` }],
  ["apiVersion", { ...role(read), apiVersion: "rbac/v1" }],
  ["apiVersion", object("policy/v1beta1", "PodSecurityPolicy")],
  ["kind", object("v1", "Configmap")],
  ["metadata.name", job({}, { name: "a".repeat(64) })],
  ["metadata.name", job({}, { name: "Clean_up" })],
  ["metadata.name", job({}, { name: "cut-" })],
  ["metadata.name", job({}, { name: "" })],
  ["metadata.name", cronJob("@daily", { name: "a".repeat(53) })],
  ["metadata.name", role(read, "Role", { name: "a/b" })],
  ["metadata.name", service({ clusterIP: "None" }, { name: "a.b" })],
  ["metadata.name", object("v1", "Namespace", {}, { name: "a.b" })],
  ["metadata.namespace", map({}, { namespace: "A" })],
  ["labels[v]", map({}, { labels: { v: "1.0+build" } })],
  ["labels[v]", map({}, { labels: { v: "a".repeat(64) } })],
  ["labels[v]", map({}, { labels: { v: 1.2 } })],
  ["labels[v]", job({ template: template({}, { labels: { v: "a b" } }) })],
  ["labels", map({}, { labels: { "a/b/c": "d" } })],
  ["annotations", map({}, { annotations: { "a b": "c" } })],
  ["annotations", map({}, { annotations: { a: "b".repeat(2 ** 18) } })],
  ["annotations[inject]", job({ template: template({}, { annotations: { inject: false } }) })],
  ["backoffLimit", job({ backoffLimit: "3" })],
  ["backoffLimit", job({ backoffLimit: -1 })],
  ["backoffLimit", job({ backoffLimit: 2 ** 31 })],
  ["backoffLimit", pod({ backoffLimit: 1 })],
  ["completionMode", job({ completionMode: "indexed" })],
  ["selector", job({ selector: { matchLabels: { a: "b" } } })],
  ["restartPolicy", pod({ restartPolicy: null })],
  ["restartPolicy", pod({ restartPolicy: "Always" })],
  ["containers", pod({ containers: [] })],
  ["containers", pod({ containers: container })],
  ["containers", object("v1", "Pod", { spec: {} })],
  ["spec", pod({ initContainers: [container] })],
  ["activeDeadlineSeconds", pod({ activeDeadlineSeconds: 0 })],
  ["serviceAccountName", pod({ serviceAccountName: "A" })],
  ["dnsPolicy", pod({ dnsPolicy: "Cluster" })],
  ["nameservers", pod({ dnsPolicy: "None" })],
  ["imagePullSecrets[0]", pod({ imagePullSecrets: ["registry"] })],
  ["nodeSelector[spot]", pod({ nodeSelector: { spot: true } })],
  ["runAsUser", pod({ securityContext: { runAsUser: "1000" } })],
  ["runAsUser", pod({ securityContext: { runAsUser: -1 } })],
  ["runAsNonRoot", pod({ securityContext: { runAsNonRoot: "true" } })],
  ["type", pod({ securityContext: { seccompProfile: { type: "runtime/default" } } })],
  ["localhostProfile", pod({ securityContext: { seccompProfile: { type: "Localhost" } } })],
  ["volumes", pod({ volumes: [{ name: "v" }, { name: "v" }] })],
  ["volumes[0]", pod({ volumes: [{ name: "v", emptyDir: {}, configMap: { name: "a" } }] })],
  ["volumes[0].name", pod({ volumes: [{ name: "a.b" }] })],
  ["secretName", pod({ volumes: [{ name: "v", secret: {} }] })],
  ["path", pod({ volumes: [{ name: "v", configMap: { name: "a", items: [{ key: "a", path: "/a" }] } }] })],
  ["sizeLimit", pod({ volumes: [{ name: "v", emptyDir: { sizeLimit: "1GB" } }] })],
  ["operator", toleration({ effect: "NoSchedule" })],
  ["value", toleration({ key: "a", operator: "Exists", value: "b" })],
  ["effect", toleration({ key: "a", effect: "Never" })],
  ["effect", toleration({ key: "a", tolerationSeconds: 1 })],
  ["nodeSelectorTerms", nodeTerms()],
  ["values", nodeTerms({ matchExpressions: [{ key: "a", operator: "In" }] })],
  ["maxSkew", pod({ topologySpreadConstraints: [{ topologyKey: "a", whenUnsatisfiable: "DoNotSchedule" }] })],
  ["image", inContainer({ image: null })],
  ["image", object("v1", "Pod", { spec: { containers: [{ name: "c", image: "app:1 " }] } })],
  ["containers[0].name", inContainer({ name: "a.b" })],
  ["imagePullPolicy", inContainer({ imagePullPolicy: "always" })],
  ["command", inContainer({ command: "sh" })],
  ["args[1]", inContainer({ args: ["sleep", 5] })],
  ["containerPort", inContainer({ ports: [{ containerPort: 70000 }] })],
  ["ports[0].name", inContainer({ ports: [{ containerPort: 80, name: "metrics-endpoint" }] })],
  ["livenessProbe", inContainer({ livenessProbe: { periodSeconds: 1 } })],
  ["securityContext", inContainer({ securityContext: { privileged: true, allowPrivilegeEscalation: false } })],
  ["envFrom[0]", inContainer({ envFrom: [{ prefix: "A" }] })],
  ["requests[cpu]", resources({ cpu: "500m" }, { cpu: "100m" })],
  ["requests[cpu]", resources({ cpu: "500m" }, { cpu: null })],
  ["requests[memory]", resources({ memory: "1Gi" }, { memory: "1G" })],
  ["requests[memory]", resources({ memory: "128MB" })],
  ["requests[cpu]", resources({ cpu: "" })],
  ["requests[cpu]", resources({ cpu: -1 })],
  ["requests[a.io/gpu]", resources({ "a.io/gpu": 1 })],
  ["limits", resources({}, { mem: "1Gi" })],
  ["value", variable({ value: 1 })],
  ["env[0].name", variable({ name: "A=B" })],
  ["env[0]", variable({ value: "a", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } })],
  ["fieldPath", variable({ valueFrom: { fieldRef: { fieldPath: "metadata.nme" } } })],
  ["key", variable({ valueFrom: { secretKeyRef: { name: "a" } } })],
  ["volumeMounts[0].name", mounts({ name: "w", mountPath: "/a" })],
  ["volumeMounts", mounts({ name: "v", mountPath: "/a" }, { name: "v", mountPath: "/a" })],
  ["subPath", mounts({ name: "v", mountPath: "/a", subPath: "../b" })],
  ["schedule", cronJob("* * *")],
  ["selector", deployment({ matchLabels: { a: "c" } })],
  ["selector", deployment(undefined)],
  ["data[port]", map({ data: { port: 80 } })],
  ["data", map({ data: { "a/b": "c" } })],
  ["data", map({ data: { a: "b".repeat(2 ** 20 + 1) } })],
  ["data[a]", object("v1", "Secret", { data: { a: "not base64" } })],
  ["data[tls.key]", object("v1", "Secret", { type: "kubernetes.io/tls", stringData: { "tls.crt": "a" } })],
  ["accessModes", claim([], "1Gi")],
  ["requests[storage]", claim(["ReadWriteOnce"])],
  ["verbs", role({ ...read, verbs: [] })],
  ["verbs", role({ ...read, verbs: "get" })],
  ["apiGroups", role({ ...read, apiGroups: null })],
  ["nonResourceURLs", role({ nonResourceURLs: ["/healthz"], verbs: ["get"] })],
  ["roleRef.apiGroup", binding({ apiGroup: `${rbac}/v1` })],
  ["roleRef.name", binding({ name: "" })],
  ["roleRef.kind", binding({ kind: "Role" }, { namespace: "a" }, "ClusterRoleBinding")],
  ["subjects[0].namespace", binding({}, {}, "ClusterRoleBinding")],
  ["subjects[0].apiGroup", binding({}, { apiGroup: rbac })],
  ["subjects[0].kind", binding({}, { kind: "Serviceaccount" })],
  ["ports", service({})],
  ["ports[1].name", service({ ports: [{ name: "a", port: 1 }, { port: 2 }] })],
  ["targetPort", service({ ports: [{ port: 1, targetPort: "80" }] })],
  ["cidr", egress({ to: [{ ipBlock: { cidr: "10.0.0.1" } }] })],
  ["to[0]", egress({ to: [{}] })],
  ["protocol", egress({ ports: [{ port: 443, protocol: "tcp" }] })],
];

/** These look doubtful, and are created. */
export const accepted = [
  job({}, { name: `a.${"b".repeat(61)}` }),
  job({}, { name: undefined, generateName: `${"a".repeat(70)}-` }),
  job({ backoffLimit: 0, activeDeadlineSeconds: 0, ttlSecondsAfterFinished: null }),
  pod({
    volumes: null,
    tolerations: [],
    affinity: {},
    nodeSelector: null,
    serviceAccountName: "",
    securityContext: {},
  }),
  pod({ restartPolicy: "OnFailure", imagePullSecrets: [{}], volumes: [{ name: "v", emptyDir: null }] }),
  inContainer({ imagePullPolicy: "", env: null, args: [null], ports: [{ containerPort: 80, name: "http-1" }] }),
  resources({ cpu: "100m", memory: "1G" }, { cpu: 0.1, memory: "1Gi" }),
  resources({ cpu: ".5", memory: "129e6" }, { "a.io/gpu": 1, "ephemeral-storage": "1.5Gi" }),
  resources({ cpu: null }, {}),
  variable({ name: "a.b-c", value: "", valueFrom: { fieldRef: { fieldPath: "metadata.labels['a']" } } }),
  mounts({ name: "v", mountPath: "/a", subPath: "a..b" }, { name: "v", mountPath: "/b" }),
  toleration({ operator: "Exists" }),
  nodeTerms({ matchExpressions: [{ key: "a", operator: "Gt", values: ["1"] }] }),
  object("v1", "Pod", { spec: { containers: [container] } }, { name: "a".repeat(100) }),
  cronJob("*/5 * * * *"),
  cronJob("@every 1h"),
  deployment({ matchLabels: { a: "b" } }),
  map(
    { data: { ".a_B": "", b: null } },
    { labels: { "a.io/B_c": "", d: null }, annotations: { "A.io/b": "any thing" } },
  ),
  object("v1", "Secret", { data: { a: "YW\nJj", b: "" } }),
  object("v1", "ServiceAccount", { automountServiceAccountToken: false }),
  object("v1", "ResourceQuota", { spec: { hard: { pods: 1 } } }),
  object("v1", "LimitRange", { spec: { limits: [{ type: "Container", default: { cpu: 1 } }] } }),
  object("policy/v1", "PodDisruptionBudget", { spec: { minAvailable: "50%" } }),
  claim(["ReadWriteOnce"], 1024),
  role({ nonResourceURLs: ["/healthz"], verbs: ["get"] }, "ClusterRole", { name: "system:A b", namespace: "default" }),
  object(`${rbac}/v1`, "Role", { rules: null }),
  binding({ apiGroup: "" }),
  binding({ apiGroup: rbac }, { kind: "Group", name: "system:A" }, "ClusterRoleBinding"),
  service({ clusterIP: "None" }),
  service({ ports: [{ port: 80, targetPort: "http" }] }),
  egress({ to: [{ ipBlock: { cidr: "::/0" } }, { podSelector: {} }], ports: [{ port: 443 }] }),
];
