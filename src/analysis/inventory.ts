import type { Carrier } from "../drain/plan.ts";
import type { ObjectName } from "../kube/objects.ts";
import type { Crd } from "./crds.ts";
import type { Manifest } from "./manifests.ts";
import type { Grant } from "./rbac.ts";

export interface FoundOperator extends ObjectName {
  id: string;
  namespace: string;
  watch: "cluster" | "namespace";
  /** Where its roles on its kinds are bound. Absent means everywhere. */
  boundIn?: string[];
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
  /** Kinds that must wait for this one, by the configuration or the catalog. */
  declared: string[];
  /** Kinds that its schema refers to. */
  refersTo: string[];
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
}

/** What an author knows and no manifest shows. */
export interface Choices {
  kinds?: { add?: string[]; exclude?: string[] };
  operators?: { add?: string[]; exclude?: string[] };
  order?: string[][];
  carriers?: Carrier[];
}
