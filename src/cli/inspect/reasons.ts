import type { Switch } from "../../chart/crd-switches.ts";
import type { FoundOperator, Inventory, OperatorBasis, Reach } from "../../detect/inventory.ts";
import type { KindReason, ShippedSign, UnshippedSign } from "../../detect/kinds/kinds.ts";
import { isReadOnly } from "../../detect/operators/read-only.ts";
import type { EdgeReason } from "../../detect/order/kind-order.ts";
import { describeNames } from "../../detect/order/messages.ts";
import { describeExtension } from "../../olm/extensions/messages.ts";
import { isExtension } from "../../olm/extensions/resources.ts";
import { count, inWords } from "../../text.ts";

export function describeOperatorReasons(operator: FoundOperator, inventory: Inventory): string[] {
  if (isExtension(operator)) return describeExtension(operator);
  const readOnly = isReadOnly(operator, inventory) ? ["it may not update its kinds, so it runs no finalizer"] : [];
  return [describeBasis(operator.basis), describeReach(operator.reach), ...readOnly];
}

function describeBasis(basis: OperatorBasis): string {
  switch (basis.type) {
    case "rights":
      return `its account ${basis.account} may watch ${count(basis.watchedKinds, "kind")} of this chart and write the status or finalizers of ${basis.reconciledKinds} of them`;
    case "carriers":
      return `it has no kind of its own, and its account ${basis.account} may put finalizers on ${inWords(basis.resources)}`;
    case "configuration":
      return "the configuration names it";
    case "package":
      return "OLM installs an operator for it, whose kinds only the cluster can tell";
  }
}

function describeReach(reach: Reach): string {
  switch (reach.type) {
    case "watch-setting":
      return `its settings confine it to ${reach.namespaces.join(", ")}`;
    case "role-bindings":
      return `its roles are bound in ${reach.namespaces.join(", ")}`;
    case "cluster-role-binding":
      return "its roles are bound in the whole cluster";
    case "package-targets":
      return reach.known
        ? `its OperatorGroup targets ${reach.confined ? "single namespaces" : "all namespaces"}`
        : "its OperatorGroup is not in the chart, so it is taken to watch the cluster";
  }
}

const namesake = "its group is named after this project";

const shippedSigns: Record<ShippedSign, string> = {
  watched: "and a workload may watch it",
  read: "and a workload reads it and watches its group",
  unwatched: "but no workload may watch it",
  "group-watched": "but only others of its group are watched",
  "shared-api": "but other projects serve this API too",
  bundled: "but the operator only uses it, and has its own kinds in another group",
  "wildcard-only": "but only a wildcard RBAC rule covers it",
};

const unshippedSigns: Record<UnshippedSign, string> = {
  unwatched: "and no operator may watch it",
  unclaimed: "and nothing shows that it is this project's",
  "group-shipped": "but it ships others of its group",
  "group-shipped-writes-status": "but the operator writes its status, and the chart ships others of its group",
  namesake: `but ${namesake}`,
  "add-on": "and the operator is an add-on, with a group of its own below this one",
  "others-named": "and the operator only reads it, while a rule names other CRDs of its group",
  "writes-status": "but a workload writes its status",
  "writes-finalizers": "but a workload writes its status and finalizers",
};

export function describeKindReason(reason: KindReason): string {
  switch (reason.type) {
    case "shipped":
      return `the chart ships its CRD${reason.switchedOnBy ? ` with ${asFlags(reason.switchedOnBy)}` : ""}, ${shippedSigns[reason.sign]}`;
    case "unshipped":
      return `the chart does not ship its CRD, ${unshippedSigns[reason.sign]}`;
    case "catalog":
      return `the catalog says that ${reason.project} installs its CRD`;
    case "own-objects":
      return `the chart has objects of it${reason.guessed ? "; the plural is a guess" : ""}`;
    case "needs":
      return `the catalog says that its objects need ${reason.kind}`;
    case "inherited":
      return "a subchart's guard names it";
    case "installs-crd":
      return "a rule names its CRD to install or update it, and the operator may watch it";
    case "writes-status":
      return `${namesake}, and the operator writes its status`;
    case "live-crd":
      return `${namesake}, and the cluster has its CRD`;
    case "added":
      return "the configuration adds it";
    case "excluded":
      return "the configuration excludes it";
  }
}

function asFlags({ set, apiVersions }: Switch): string {
  return [...set.map((one) => `--set ${one}`), ...apiVersions.map((one) => `--api-versions ${one}`)].join(" ");
}

export function describeEdgeReason(reason: EdgeReason, withSource: boolean): string {
  switch (reason.type) {
    case "configuration":
      return "the configuration says so";
    case "catalog":
      return `the catalog says so${withSource ? ` (${reason.source})` : ""}`;
    case "schema":
      return `${reason.field} refers to it`;
    case "name":
      return describeNames(reason.convention);
  }
}
