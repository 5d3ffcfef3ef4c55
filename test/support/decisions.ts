import { assess } from "../../src/drain/decide/assess.ts";
import { judge } from "../../src/drain/decide/judge.ts";
import { inSteps } from "../../src/drain/decide/schedule.ts";
import { toItem } from "../../src/model/item.ts";
import { splitResource } from "../../src/model/kube-object.ts";
import { helmRelease, sameOwner } from "../../src/model/owner.ts";
import { recordKey } from "../../src/model/record.ts";

export const ours = helmRelease({ name: "rel", namespace: "ns" });
export const ofRelease = (name = "rel", more = {}) => ({
  annotations: { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": "ns", ...more },
});
export const ownedBy = (uid, controller = true, more = {}) => ({ ownerReferences: [{ uid, controller, ...more }] });
const builtIn = {
  Ingress: "ingresses.networking.k8s.io",
  Deployment: "deployments.apps",
  CustomResourceDefinition: "customresourcedefinitions.apiextensions.k8s.io",
  ...Object.fromEntries(
    ["ConfigMap", "Namespace", "PersistentVolumeClaim", "Pod", "Service", "ServiceAccount"].map((kind) => [
      kind,
      `${kind.toLowerCase()}s`,
    ]),
  ),
};
export const resourceOf = (kind) => builtIn[kind] ?? `${kind.toLowerCase()}s.demo.io`;

/** A live object. Its name is its UID, and it has a finalizer unless told otherwise. */
export function object(kind, name, { spec, ...metadata } = {}) {
  const defaults = {
    name,
    uid: name,
    namespace: "ns",
    creationTimestamp: "2026-02-01T00:00:00Z",
    finalizers: ["demo.io/cleanup"],
  };
  return toItem({ resource: resourceOf(kind), kind }, { metadata: { ...defaults, ...metadata }, spec });
}

/** An object in which the operator has no part. */
export const bystander = (kind, name, metadata) => ({
  ...object(kind, name, { finalizers: [], ...metadata }),
  finalizers: metadata?.finalizers ?? [],
  bystander: true,
});

/** A record's name for an object. */
export const keyOf = (kind, name, namespace = "ns") =>
  recordKey(splitResource(resourceOf(kind)).group, { kind, name, namespace });
export const recordOf = (lists = {}) => ({ source: "helm", deleted: [], kept: [], hook: [], ...lists });

export const older = { creationTimestamp: "2025-01-01T00:00:00Z" };
export const operator = {
  id: "op",
  kind: "Deployment",
  name: "op",
  namespace: "ns",
  uid: "op",
  created: Date.parse("2026-01-01"),
  ready: true,
  deployedBy: ours,
};

export function planOf({ kinds = {}, policy = {}, ...rest } = {}) {
  return {
    version: 2,
    release: { name: "rel", namespace: "ns" },
    operators: [operator],
    kinds: ["Topic", "Cluster", "User", "Pool"].map((kind) => ({
      resource: resourceOf(kind),
      role: "managed",
      operators: ["op"],
      ...kinds[kind],
    })),
    carriers: [],
    record: recordOf(),
    policy: {
      scope: "namespace",
      purge: false,
      includeOlder: false,
      onStrand: "abort",
      olderOnlyWarns: false,
      dryRun: false,
      timeoutSeconds: 60,
      ...policy,
    },
    ...rest,
  };
}

export function decide(
  items,
  { crds = {}, namespaces = {}, operators = [operator], peers = [], unseen = [], departed, orphaned, ...plan } = {},
) {
  const fates = new Map(Object.entries(crds).map(([kind, fate]) => [resourceOf(kind), fate]));
  const snapshot = {
    items,
    operators,
    peers,
    ours,
    unseen,
    crds: fates,
    namespaces: new Map(Object.entries(namespaces)),
  };
  // Unless a test gives the record, it lists what has the release's annotations.
  const deleted = items
    .filter(({ deployedBy }) => sameOwner(deployedBy, ours))
    .map((item) => keyOf(item.kind, item.name, item.namespace));
  const planned = planOf({ record: recordOf({ deleted }), ...plan });
  const assessment = assess(planned, snapshot, judge(planned, snapshot, { departed, orphaned }));
  const { judgements, harms, going, schedule } = assessment;
  return {
    assessment,
    verdicts: Object.fromEntries(judgements.map(({ item, verdict }) => [item.name, verdict])),
    harms: Object.fromEntries(harms.map(({ item, type, blocks }) => [item.name, blocks ? type : `${type} (warning)`])),
    steps: inSteps(going, schedule).map((step) => step.map(({ item }) => item.name).sort()),
  };
}
