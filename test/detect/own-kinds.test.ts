import { describe, expect, test } from "vitest";
import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { crdsIn } from "../../src/detect/kinds/crds.ts";
import { takeInventory } from "../../src/guard/inventory.ts";
import { asYaml, crd, identity, rule, workload } from "../support/manifests.ts";

const split = (resource) => [resource.replace(/^[^.]+\./, ""), resource.split(".")[0]];
const on = (resource, verbs, ...parts) => {
  const [group, plural] = split(resource);
  return rule(group, [plural, ...parts.map((part) => `${plural}/${part}`)].join(" "), verbs);
};
const reads = (resource) => on(resource, "get list watch");
const makes = (resource) => on(resource, "get list watch create update delete");
const runs = (resource) => on(resource, "get list watch create update", "status", "finalizers");
const ships = (resource) => crd(resource, "Thing");
const withStatus = (resource) =>
  crd(resource, "Thing", { versions: [{ name: "v1", storage: true, subresources: { status: {} } }] });
const names = (verbs, ...resourceNames) => ({
  ...rule("apiextensions.k8s.io", "customresourcedefinitions", verbs),
  resourceNames,
});

const chart = (name, rules, ...more) => [workload(name), ...identity(name, rules), ...more.flat()];
const roles = ({ kinds }) =>
  Object.fromEntries(kinds.map(({ resource, role, unsure }) => [resource, role + (unsure ? "?" : "")]));
const rolesOf = (...given) => roles(inspectRendered(asYaml(chart(...given)), "test", {}, { catalog: false }).inventory);

describe("a CRD that the chart only bundles", () => {
  const [own, other] = ["models.serving.acme.io", "goals.sched.io"];

  test.for([
    ["reads, with its own CRDs in a sibling chart", [reads(other)], [ships(other)]],
    ["reads, beside its own CRDs", [reads(other)], [ships(other), ships(own)]],
    ["makes, while another controller has to write the status", [makes(other)], [withStatus(other)]],
  ])("is not the operator's that it %s", ([, rules, crds]) => {
    expect(rolesOf("acme-operator", [runs(own), ...rules], crds)).toEqual({ [own]: "managed", [other]: "foreign?" });
  });

  test.for([
    ["writes the status", other, runs(other), withStatus],
    ["updates a kind that has no status", other, makes(other), ships],
    ["is named after the group", "goals.acme.legacy.us", reads("goals.acme.legacy.us"), withStatus],
  ])("is the operator's if it %s", ([, resource, right, shipped]) => {
    expect(rolesOf("acme-operator", [runs(own), right], ships(own), shipped(resource))[resource]).toBe("managed");
  });

  test("is the operator's if that has no other kind, or only writes the status of another project's", () => {
    expect(rolesOf("proxy", [reads(other)], withStatus(other))).toEqual({ [other]: "managed" });
    expect(rolesOf("proxy", [reads(other), runs(own)], withStatus(other))).toEqual({
      [other]: "managed",
      [own]: "foreign",
    });
  });

  test("is the kind of its own operator, where the chart brings that too", () => {
    const both = rolesOf("acme-operator", [runs(own), reads(other)], ships(other), chart("planner", [runs(other)]));
    expect(both).toEqual({ [own]: "managed", [other]: "managed" });
  });

  test("in the domain of the operator's own group, takes a status that is written elsewhere", () => {
    const [infra, source] = ["plans.infra.flow.io", "repos.source.flow.io"];
    const roleWith = (shipped) => rolesOf("tofu", [runs(infra), reads(source)], ships(infra), shipped(source))[source];
    expect([roleWith(withStatus), roleWith(ships)]).toEqual(["foreign?", "managed"]);
  });

  test("generated rights on what the operator makes do not turn another project's kind into its own", () => {
    const rules = [runs(own), reads(other), runs("scalers.keda.sh")];
    expect(rolesOf("acme-operator", rules, ships(other))["scalers.keda.sh"]).toBe("foreign");
    expect(rolesOf("nameless-operator", [runs("scalers.keda.sh")])["scalers.keda.sh"]).toBe("managed?");
  });
});

describe("a group below another project's", () => {
  test.for([
    "trust.cert-manager.io",
    "operator.istio.io",
    "hive.openshift.io",
    "etcd.database.coreos.com",
    "rhobs.monitoring.coreos.com",
    "infra.contrib.fluxcd.io",
    "jobset.x-k8s.io",
    "infrastructure.cluster.x-k8s.io",
    "addons.gateway.networking.k8s.io",
    "volumes.snapshot.storage.k8s.io",
  ])("%s is the operator's that ships and runs it", (group) => {
    expect(rolesOf("op", [runs(`things.${group}`)], ships(`things.${group}`))).toEqual({
      [`things.${group}`]: "managed",
    });
  });

  test.for(["cert-manager.io", "acme.cert-manager.io", "networking.istio.io", "route.openshift.io"])(
    "%s stays its project's, also for an add-on that has the project's name",
    (group) => {
      const [resource, name] = [`things.${group}`, "cert-manager-istio-openshift-controller"];
      expect(rolesOf(name, [runs(resource)], ships(resource))[resource]).toBe("foreign?");
      expect(rolesOf(name, [runs(resource)])[resource]).toBe("foreign");
    },
  );

  test("without its status, it takes the name of the group's own part", () => {
    const bundles = "bundles.trust.cert-manager.io";
    const roleFor = (name) => rolesOf(name, [makes(bundles)], ships(bundles))[bundles];
    expect([roleFor("trust-manager"), roleFor("cert-manager-dashboard-operator")]).toEqual(["managed", "foreign?"]);
  });

  test("the project above keeps its own groups, with or without their CRDs", () => {
    const kinds = ["issuers.cert-manager.io", "orders.acme.cert-manager.io"];
    for (const crds of [[], kinds.map(ships)])
      expect(Object.values(rolesOf("rel-cert-manager", kinds.map(runs), crds))).toEqual(["managed", "managed"]);
  });

  test("an add-on does not take the kinds of any project above it", () => {
    const [above, below] = ["scalers.keda.sh", "routes.http.keda.sh"];
    const rules = [runs(above), runs(below)];
    expect(rolesOf("keda-http-operator", rules)).toEqual({ [above]: "foreign?", [below]: "managed" });
    expect(rolesOf("keda-http-operator", [makes(above), runs(below)], withStatus(above))).toEqual({
      [above]: "foreign?",
      [below]: "managed",
    });
    expect(rolesOf("keda-operator", rules)).toEqual({ [above]: "managed", [below]: "managed" });
  });
});

describe("a CRD in resourceNames", () => {
  const [clusters, shards, all] = ["clusters", "shards", "*"].map((plural) => `${plural}.core.grid.io`);
  const wildcard = rule("core.grid.io", "*", "*");
  const installs = names("get create update patch", clusters, shards);
  const both = { [clusters]: "managed", [shards]: "managed" };

  test.for([
    ["a wildcard on its group", "grid-operator", [wildcard, installs]],
    ["a wildcard on every group", "grid-operator", [rule("*", "*", "list watch update"), installs]],
    ["a name that is not the group's", "db-operator", [wildcard, installs]],
    ["a Job that installs them", "grid-operator", [wildcard], identity("job", [installs])],
  ])("is the operator's, with %s", ([, name, rules, more = []]) => {
    expect(rolesOf(name, rules, more)).toEqual(both);
  });

  test("is the operator's beside those that the chart ships", () => {
    expect(rolesOf("grid-operator", [wildcard, installs], ships(shards))).toEqual(both);
  });

  test("stands for the whole group only if the rule may create it", () => {
    const live = crdsIn([ships(clusters), ships(shards)]);
    const rolesWith = (verbs) =>
      roles(
        takeInventory(chart("grid-operator", [wildcard, names(verbs, clusters)]), { releaseNamespace: "ns", live }),
      );
    expect(rolesWith("create patch")).toEqual({ [clusters]: "managed" });
    expect(rolesWith("patch")).toEqual({ ...both, [all]: "managed?" });
  });

  test.for([
    ["only reads it", [rule("mesh.io", "*", "*"), names("get list watch", "routes.mesh.io")]],
    ["may not watch its kind", [names("create update", "routes.mesh.io")]],
    ["installs it only to make such objects", [makes("routes.mesh.io"), names("create update", "routes.mesh.io")]],
    ["installs a shared API", [rule("*", "*", "*"), names("*", "gateways.gateway.networking.k8s.io")]],
    [
      "names something that is no CRD",
      [rule("mesh.io", "*", "*"), { ...rule("", "secrets"), resourceNames: ["a.mesh.io"] }],
    ],
  ])("is not the operator's if that %s", ([, rules]) => {
    const found = Object.entries(rolesOf("grid-operator", [wildcard, installs, ...rules]));
    expect(Object.fromEntries(found.filter(([, role]) => role !== "foreign"))).toEqual(both);
  });

  test("that is only read is as sure as the wildcard on its group", () => {
    expect(rolesOf("grid-operator", [wildcard, names("get", clusters)])).toEqual({
      [all]: "managed?",
      [clusters]: "managed?",
    });
  });

  test("shows that another kind of its group, which the operator only reads, is a sibling's", () => {
    const rules = [runs(clusters), reads(shards)];
    expect(rolesOf("grid-operator", rules)[shards]).toBe("managed?");
    expect(rolesOf("grid-operator", [...rules, names("patch", clusters)])[shards]).toBe("foreign?");
  });
});
