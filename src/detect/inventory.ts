import type { ObjectName } from "../model/kube-object.ts";
import type { Manifest } from "../model/manifest.ts";
import type { Carrier } from "../model/plan.ts";
import type { Grant } from "../model/rbac.ts";
import type { CatalogEntry } from "./catalog.ts";
import type { Crd } from "./kinds/crds.ts";
import type { KindReason } from "./kinds/kinds.ts";
import type { ExplainedEdge } from "./order/kind-order.ts";
import type { DataSign } from "./scope/data-sign.ts";

/** Why something is taken for an operator. */
export type OperatorBasis =
  | { type: "rights"; account: string; watchedKinds: number; reconciledKinds: number }
  /** It has no kind of its own. */
  | { type: "carriers"; account: string; resources: string[] }
  | { type: "configuration" | "package" };

/** What shows where an operator watches. */
export type Reach =
  | { type: "watch-setting" | "role-bindings"; namespaces: string[] }
  | { type: "cluster-role-binding" }
  | { type: "package-targets"; known: boolean; confined: boolean };

export interface FoundOperator extends ObjectName {
  id: string;
  namespace: string;
  watch: "cluster" | "namespace";
  /** Where its roles on its kinds are bound. Absent means everywhere. */
  boundIn?: string[];
  /** As in `PlannedOperator`. */
  package?: string;
  basis: OperatorBasis;
  reach: Reach;
  manifest: Manifest;
  grants: Grant[];
}

export interface FoundKind {
  /** `*.group` stands for a group whose kinds only a cluster can tell. */
  resource: string;
  role: "managed" | "foreign";
  /** A best guess. Only the release's own objects of such a kind are deleted. */
  unsure?: boolean;
  excluded?: boolean;
  /** Its operator is another release. The guard sees to the chart's own objects of it, and to its CRD if that goes. */
  external?: boolean;
  /** What the chart's objects of an external kind show. Without its CRD, the scope is a guess. */
  objects?: { kind: string; clusterScoped: boolean };
  /** Ids of the operators that serve it. */
  operators: string[];
  /** To the kinds that must wait for this one. */
  edges: ExplainedEdge[];
  reason: KindReason;
  crd?: Crd;
}

/** What a set of manifests holds, as far as an uninstall is concerned. */
export interface Inventory {
  /** The namespace of objects that name none. */
  releaseNamespace: string;
  manifests: Manifest[];
  operators: FoundOperator[];
  kinds: FoundKind[];
  carriers: Carrier[];
  /** There is something to guard, but no operator with a kind of its own. */
  partial: boolean;
  /** The catalog's entries that apply. */
  catalogued: CatalogEntry[];
  /** Why the operators do not earn the scope `namespace`. */
  readonly holdsData?: DataSign;
  /** What the chart's own clean-up program is known to do. */
  ownHook?: "gates" | "strips";
}
