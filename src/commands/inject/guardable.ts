import type { Chart } from "../../chart/chart.ts";
import { unique } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { isCustomResource } from "../../detect/kinds/api-groups.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { Failure } from "../../failure.ts";
import { howToListKinds } from "../../olm/extensions/messages.ts";
import { isExtension } from "../../olm/extensions/resources.ts";
import { inWords } from "../../text.ts";

/** An operator, custom resources of another release's operator, or CRDs that Helm deletes. */
export function needsGuard({ partial, operators }: Inventory): boolean {
  return partial || operators.length > 0;
}

/** A role cannot name the kinds behind a wildcard, a Subscription or a ClusterExtension. */
export function hasKindsToName(inventory: Inventory): boolean {
  return inventory.partial || kindsToDrain(inventory).some(({ role }) => role === "managed");
}

export function requireOperator({ shownAs }: Chart, inventory: Inventory): void {
  if (needsGuard(inventory)) {
    if (hasKindsToName(inventory)) return;
    throw new Failure(
      `${shownAs} does not show which kinds its operator manages, and the hook's role has to name them`,
      [
        "Name each with --kind PLURAL.GROUP. `helm finalizer-guard uninstall` needs no hook, and finds them itself.",
        ...inventory.operators.filter(isExtension).map(({ name }) => howToListKinds(name)),
      ].join("\n"),
    );
  }
  const custom = unique(inventory.manifests.filter(isCustomResource).map(({ kind }) => kind));
  const crds = inventory.kinds.flatMap(({ crd }) => crd ?? []);
  throw new Failure(
    `${shownAs} has no operator: no workload in it may watch a custom resource of the chart's own`,
    [
      "If values switch the operator or its roles on, pass them with -f or --set.",
      custom.length > 0
        ? `If its ${inWords(custom)} objects have finalizers, whichever release serves them, name their kinds with --kind PLURAL.GROUP.`
        : "If its CRDs come from elsewhere, or it is a chart of CRDs alone, name them with --kind PLURAL.GROUP.",
      ...(crds.length > 0 && !crds.some(({ goes }) => goes)
        ? ["Helm keeps its CRDs, so an uninstall destroys no object through them."]
        : []),
      "If it puts finalizers on built-in kinds, list those under carriers in .finalizer-guard.yaml.",
      "Otherwise it needs no guard.",
    ].join(" "),
  );
}
