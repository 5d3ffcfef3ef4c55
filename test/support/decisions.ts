import { assess } from "../../src/drain/decide/assess.ts";
import { inSteps } from "../../src/drain/decide/schedule.ts";
import { toItem } from "../../src/model/item.ts";
import { helmRelease } from "../../src/model/owner.ts";

export const ours = helmRelease({ name: "rel", namespace: "ns" });
export const ofRelease = (name = "rel", more = {}) => ({
  annotations: { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": "ns", ...more },
});
export const ownedBy = (uid, controller = true) => ({ ownerReferences: [{ uid, controller }] });
export const resourceOf = (kind) =>
  kind === "Ingress" ? "ingresses.networking.k8s.io" : `${kind.toLowerCase()}s.demo.io`;

/** A live object. Its name is its UID, and it has a finalizer unless told otherwise. */
export function object(kind, name, { spec, ...metadata } = {}) {
  const defaults = {
    name,
    uid: name,
    namespace: "ns",
    creationTimestamp: "2026-02-01T00:00:00Z",
    finalizers: ["demo.io/cleanup"],
  };
  return toItem({ resource: resourceOf(kind), kind }, { metadata: { ...defaults, ...metadata }, spec }, ours);
}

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
    version: 1,
    release: { name: "rel", namespace: "ns" },
    operators: [operator],
    kinds: ["Topic", "Cluster", "User", "Pool"].map((kind) => ({
      resource: resourceOf(kind),
      role: "managed",
      operators: ["op"],
      crd: "stays",
      ...kinds[kind],
    })),
    carriers: [],
    unmarked: [],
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
  { crds = {}, namespaces = {}, operators = [operator], peers = [], departed, ...plan } = {},
) {
  const fates = new Map(Object.entries(crds).map(([kind, fate]) => [resourceOf(kind), fate]));
  const snapshot = { items, operators, peers, ours, crds: fates, namespaces: new Map(Object.entries(namespaces)) };
  const assessment = assess(planOf(plan), snapshot, departed);
  const { judgements, harms, going, schedule } = assessment;
  return {
    assessment,
    verdicts: Object.fromEntries(judgements.map(({ item, verdict }) => [item.name, verdict])),
    harms: Object.fromEntries(harms.map(({ item, type, blocks }) => [item.name, blocks ? type : `${type} (warning)`])),
    steps: inSteps(going, schedule).map((step) => step.map(({ item }) => item.name).sort()),
  };
}
