import type { Chart } from "../../chart/chart.ts";
import { render } from "../../chart/render.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { Failure } from "../../failure.ts";
import { ownPlanIn } from "../../guard/rendered-guard.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { displayName } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";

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
  const found = ownPlanIn(manifests)?.operators;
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
