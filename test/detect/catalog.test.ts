import { describe, expect, test } from "vitest";
import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { catalog } from "../../src/detect/catalog.ts";
import type { Inventory } from "../../src/detect/inventory.ts";
import { carriersOpenTo } from "../../src/detect/kinds/carriers.ts";
import { laterKinds } from "../../src/detect/order/kind-order.ts";
import { plannedKinds } from "../../src/detect/planning.ts";
import { assess, blockersOf } from "../../src/drain/decide/assess.ts";
import { inSteps } from "../../src/drain/decide/schedule.ts";
import { hookRules } from "../../src/guard/hook-rules.ts";
import { type Item, toItem } from "../../src/model/item.ts";
import { splitResource } from "../../src/model/kube-object.ts";
import { recordKey } from "../../src/model/record.ts";
import { ofRelease, operator, ours, planOf, recordOf } from "../support/decisions.ts";
import { asYaml, crd, identity, rule, workload } from "../support/manifests.ts";

/** An operator of the `own` kinds that may also update `others`. Its kinds' names say nothing of their order. */
function inventoryOf(own: string[], others: string[] = [], useCatalog = true): Inventory {
  const rules = [...own, ...others]
    .map(splitResource)
    .map(({ group, plural }) => rule(group, plural, "get list watch create update"));
  const crds = own.map((resource, index) => crd(resource, `Kind${index}x`));
  return inspectRendered(asYaml(crds, workload("op"), identity("op", rules)), "test", {}, { catalog: useCatalog })
    .inventory;
}

function live(resource: string, name: string, finalizer: string, metadata = {}): Item {
  const defaults = { name, uid: name, creationTimestamp: "2026-02-01T00:00:00Z", finalizers: [finalizer] };
  return toItem({ resource, kind: splitResource(resource).plural }, { metadata: { ...defaults, ...metadata } });
}

/** What the engine makes of these objects under the widest scope. */
function drainOf(inventory: Inventory, items: Item[]) {
  const own = items.filter(({ deployedBy }) => deployedBy?.name === "rel");
  const plan = {
    ...planOf({ policy: { scope: "cluster", purge: true } }),
    kinds: plannedKinds(inventory).map((kind) => ({ ...kind, operators: [operator.id] })),
    carriers: carriersOpenTo(inventory.operators[0].grants, inventory),
    record: recordOf({ deleted: own.map((item) => recordKey(splitResource(item.resource).group, item)) }),
  };
  const snapshot = {
    items,
    operators: [operator],
    peers: [],
    ours,
    unseen: [],
    crds: new Map(),
    namespaces: new Map(),
  };
  const assessment = assess(plan, snapshot);
  return {
    steps: inSteps(assessment.going, assessment.schedule).map((step) => step.map(({ item }) => item.name)),
    blockers: blockersOf(assessment).map(({ item }) => item.name),
  };
}

const gatewayApi = (plural: string): string => `${plural}.gateway.networking.k8s.io`;
const aws = (plural: string): string => `${plural}.gateway.k8s.aws`;
const ceph = (plural: string): string => `${plural}.ceph.rook.io`;
const longhorn = (plural: string): string => `${plural}.longhorn.io`;
const secrets = (plural: string): string => `${plural}.external-secrets.io`;
const tigera = (plural: string): string => `${plural}.operator.tigera.io`;
const bindings = "targetgroupbindings.elbv2.k8s.aws";

/** For each entry, a kind that makes it apply. */
const telling = [
  bindings,
  ceph("cephclusters"),
  longhorn("volumes"),
  secrets("externalsecrets"),
  tigera("installations"),
];

test.for([
  [gatewayApi("gateways"), gatewayApi("gatewayclasses")],
  [gatewayApi("gatewayclasses"), aws("loadbalancerconfigurations")],
  [gatewayApi("httproutes"), aws("listenerruleconfigurations")],
  [gatewayApi("grpcroutes"), aws("listenerruleconfigurations")],
  [tigera("managementclusterconnections"), tigera("installations")],
  [secrets("clusterpushsecrets"), secrets("pushsecrets")],
  [longhorn("volumes"), longhorn("volumeattachments")],
  [longhorn("volumes"), longhorn("enginefrontends")],
  [longhorn("enginefrontends"), longhorn("engines")],
  [longhorn("backuptargets"), longhorn("systembackups")],
  [longhorn("backuptargets"), longhorn("backupbackingimages")],
  [longhorn("systembackups"), longhorn("engineimages")],
  [longhorn("backupbackingimages"), longhorn("engineimages")],
  [ceph("cephobjectstoreusers"), ceph("cephobjectstoreaccounts")],
  [ceph("cephobjectstoreaccounts"), ceph("cephobjectstores")],
  [ceph("cephbuckettopics"), ceph("cephobjectstores")],
  ...[
    "cephbucketnotifications",
    "cephbuckettopics",
    "cephclients",
    "cephfilesystemmirrors",
    "cephnfses",
    "cephnvmeofgateways",
    "cephobjectrealms",
    "cephobjectzonegroups",
    "cephrbdmirrors",
  ].map((plural) => [ceph(plural), ceph("cephclusters")]),
])("%s go before %s, by the catalog alone", ([first, then]) => {
  const later = (useCatalog: boolean) =>
    laterKinds(inventoryOf([...new Set([...telling, first, then])], [], useCatalog)).get(first);
  expect(later(true)).toContain(then);
  expect(later(false)).not.toContain(then);
});

test.for([
  [bindings, gatewayApi("gatewayclasses"), "gateway.k8s.aws/gatewayclass"],
  [ceph("cephclusters"), "configmaps", "ceph.rook.io/disaster-protection"],
  [secrets("externalsecrets"), "namespaces", "externalsecrets.external-secrets.io/ces-all"],
  [tigera("installations"), "serviceaccounts", "tigera.io/cni-protector"],
  [tigera("installations"), "clusterroles.rbac.authorization.k8s.io", "tigera.io/cni-protector"],
  [tigera("installations"), "clusterrolebindings.rbac.authorization.k8s.io", "tigera.io/cni-protector"],
])("the operator of %s marks %s, and another's is never deleted", ([own, carrier, finalizer]) => {
  const inventory = inventoryOf([own], [carrier]);
  const prefixes = inventory.carriers.find(({ resource }) => resource === carrier)?.finalizers ?? [];
  expect(prefixes.filter((prefix) => finalizer.startsWith(prefix))).toHaveLength(1);
  expect(drainOf(inventory, [live(carrier, "theirs", finalizer)])).toEqual({ steps: [], blockers: ["theirs"] });
  const deletable = Object.values(hookRules(inventory))
    .flat()
    .filter(({ verbs }) => verbs.includes("delete"));
  expect(deletable.flatMap(({ resources }) => resources)).toEqual([splitResource(own).plural]);
});

test.for([
  [bindings, "GlobalAccelerator"],
  [secrets("externalsecrets"), "GeneratorState"],
  [longhorn("volumes"), "SystemBackup"],
  [longhorn("volumes"), "BackupBackingImage"],
])("the entry for %s warns of what a %s destroys", ([own, kind]) => {
  expect(inventoryOf([own]).catalogued.map(({ destroys }) => destroys)).toEqual([expect.stringContaining(kind)]);
});

test("no entry lets the hook read Secrets, which only a chart's author may allow", () => {
  expect(catalog().flatMap(({ carriers = [] }) => carriers.map(({ resource }) => resource))).not.toContain("secrets");
});

test("the release's own Gateway and its class go before the configuration that waits for them", () => {
  const inventory = inventoryOf(
    [bindings, aws("loadbalancerconfigurations")],
    [gatewayApi("gateways"), gatewayApi("gatewayclasses"), "services"],
  );
  const namespaced = { ...ofRelease(), namespace: "ns" };
  const items = [
    live(aws("loadbalancerconfigurations"), "configuration", "gateway.k8s.aws/loadbalancerconfigurations", namespaced),
    live(gatewayApi("gatewayclasses"), "class", "gateway.k8s.aws/gatewayclass", ofRelease()),
    live(gatewayApi("gateways"), "gateway", "gateway.k8s.aws/alb", namespaced),
    live("services", "service", "service.k8s.aws/resources", namespaced),
  ];
  expect(drainOf(inventory, items).steps).toEqual([["gateway"], ["class"], ["configuration"], ["service"]]);
  const unordered = { ...inventory, carriers: inventory.carriers.map(({ resource }) => ({ resource })) };
  expect(drainOf(unordered, items).steps[0]).toEqual(["configuration"]);
});

describe("a namespace that a ClusterExternalSecret has marked", () => {
  const kinds = [secrets("externalsecrets"), secrets("clusterexternalsecrets")];
  const marked = (name: string) => live("namespaces", "team", `externalsecrets.external-secrets.io/ces-${name}`);
  const holder = (release: string) =>
    live(kinds[1], "all", "externalsecrets.external-secrets.io/clusterexternalsecret-cleanup", ofRelease(release));
  const drain = (items: Item[], useCatalog = true) => drainOf(inventoryOf(kinds, ["namespaces"], useCatalog), items);

  test("is freed when that goes, and is not deleted", () => {
    expect(drain([marked("all"), holder("rel")])).toEqual({ steps: [["all"]], blockers: [] });
    expect(drain([marked("all"), holder("rel")], false).blockers).toEqual(["team"]);
  });

  test("is not what to delete if that stays", () => {
    expect(drain([marked("all"), holder("other")])).toEqual({ steps: [], blockers: ["all"] });
  });

  test("blocks if nothing is left to free it", () => {
    expect(drain([marked("gone"), holder("rel")]).blockers).toEqual(["team"]);
  });
});
