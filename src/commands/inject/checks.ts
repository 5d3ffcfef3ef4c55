import type { Chart } from "../../chart/chart.ts";
import { render } from "../../chart/render.ts";
import { deleteHooksIn } from "../../detect/delete-hooks.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { guardsIn } from "../../guard/rendered-guard.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { subchartOf } from "../../model/manifest-source.ts";

export function requireOperator({ shownAs }: Chart, inventory: Inventory): void {
  if (inventory.operators.length > 0) {
    if (kindsToDrain(inventory).some(({ role }) => role === "managed")) return;
    throw new Failure(
      `only a cluster can tell the kinds of the operator in ${shownAs}, and the hook's role has to name them`,
      "Name each with --kind PLURAL.GROUP. `helm finalizer-guard uninstall` needs no hook, and finds them itself.",
    );
  }
  throw new Failure(
    `${shownAs} has no operator: no workload in it may watch a custom resource of the chart's own`,
    `If values switch the operator on, pass them with -f or --set. If its CRDs come from elsewhere, name them with --kind PLURAL.GROUP. Otherwise it needs no guard.`,
  );
}

export function requireNoRival(inventory: Inventory): void {
  const rival = deleteHooksIn(inventory).find(({ purpose }) => purpose === "drains" || purpose === "gates");
  if (!rival) return;
  throw new Failure(
    `the chart's own hook, ${displayName(nameOf(rival.manifest))}, already ${rival.purpose} the uninstall, and the guard would run ahead of its checks`,
    "Keep that hook, or remove it, or add the guard anyway with --force.",
    exitCodes.refused,
  );
}

/** The guard reads the chart's own templates, so only a render shows that it finds the operators. */
export async function requireGuardRenders(
  chart: Chart,
  copy: string,
  rendering: RenderOptions,
  { operators }: Inventory,
): Promise<Manifest[]> {
  const guarded = { ...chart, shownAs: `${chart.shownAs}, with the guard added,` };
  const manifests = await render(
    guarded,
    { ...rendering, set: [...(rendering.set ?? []), "finalizerGuard.enabled=true"] },
    copy,
  );
  const found = guardsIn(manifests).find(({ manifest }) => subchartOf(manifest) === "")?.plan.operators;
  if (!found)
    throw new Failure(
      "Helm does not render the guard's templates",
      "Make sure that .helmignore matches nothing in templates/finalizer-guard.",
    );
  const missed = operators.find(
    ({ id, kind, name }) =>
      !found.some((operator) => operator.kind === kind && (operator.id === id || operator.name === name)),
  );
  if (missed) {
    throw new Failure(
      `the guard cannot find ${displayName(missed)} in ${missed.manifest.source}`,
      "Move that workload into a template of its own.",
    );
  }
  return manifests;
}
