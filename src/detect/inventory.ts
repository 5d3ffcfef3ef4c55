import type { ObjectName } from "../model/kube-object.ts";
import type { Manifest } from "../model/manifest.ts";
import type { Carrier } from "../model/plan.ts";
import type { Crd } from "./kinds/crds.ts";
import type { Grant } from "./operators/rbac.ts";
import type { ExplainedEdge } from "./order/kind-order.ts";

export interface FoundOperator extends ObjectName {
  id: string;
  namespace: string;
  watch: "cluster" | "namespace";
  /** Where its roles on its kinds are bound. Absent means everywhere. */
  boundIn?: string[];
  /** Of a Subscription. */
  package?: string;
  reasons: string[];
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
  /** Ids of the operators that serve it. */
  operators: string[];
  /** To the kinds that must wait for this one. */
  edges: ExplainedEdge[];
  reasons: string[];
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
  /** Why deleting these kinds destroys data, if it does. */
  holdsData?: string;
  /** What the chart's own clean-up program is known to do. */
  ownHook?: "gates" | "strips";
}
