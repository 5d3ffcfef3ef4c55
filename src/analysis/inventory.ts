import type { Carrier } from "../drain/plan.ts";
import type { ObjectName } from "../kube/objects.ts";
import type { Crd } from "./crds.ts";
import type { ExplainedEdge } from "./kind-order.ts";
import type { Manifest } from "./manifests.ts";
import type { Grant } from "./rbac.ts";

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
  home: string;
  manifests: Manifest[];
  operators: FoundOperator[];
  kinds: FoundKind[];
  carriers: Carrier[];
  /** Why deleting these kinds destroys data, if it does. */
  holdsData?: string;
  /** What the chart's own clean-up program is known to do. */
  ownHook?: "gates" | "strips";
}
