import type { Choices } from "../../chart/choices.ts";
import type { Manifest } from "../../model/manifest.ts";
import type { CatalogEntry } from "../catalog.ts";
import type { Inventory } from "../inventory.ts";
import type { Crd } from "../kinds/crds.ts";
import type { KindRuling } from "../kinds/kinds.ts";
import type { Candidate } from "../operators/candidates.ts";

/** An author's choices, with what earlier guards of the chart and its subcharts found. */
export interface Decided extends Choices {
  /** Kinds that were guarded as another release's. */
  external?: string[];
  /** The chart has an operator, even if these values leave it out. */
  hasOperator?: boolean;
}

/** What is known of a chart before it is judged to be whole, or only a part. */
export interface ChartPart {
  manifests: Manifest[];
  releaseNamespace: string;
  candidates: Candidate[];
  shipped: Crd[];
  live: Crd[];
  choices: Decided;
  /** What the workloads' rights show of each kind. */
  byRights: ReadonlyMap<string, KindRuling>;
  catalog: boolean;
}

export interface Findings extends Pick<Inventory, "operators" | "carriers"> {
  rulings: ReadonlyMap<string, KindRuling>;
  entries: CatalogEntry[];
}
