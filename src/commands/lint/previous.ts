import type { Chart } from "../../chart/chart.ts";
import { withChart } from "../../chart/locate.ts";
import { NotRendered, render, renderOptions } from "../../chart/render.ts";
import { isRenderedInput, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { distinct } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { type Losses, lossesOf } from "../../detect/upgrade/losses.ts";
import { removalsOf, survivesUpgrade } from "../../detect/upgrade/removals.ts";
import { Failure } from "../../failure.ts";
import { isGuardObject } from "../../guard/names.ts";
import type { PullOptions } from "../../helm/pull.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Manifest } from "../../model/manifest.ts";
import { type LostExtension, lostExtensions } from "../../olm/extensions/losses.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { inspectRendered } from "../inspect/inspect-rendered.ts";

/** A chart's last release: a chart, or what was rendered from it. */
export type Previous = { chart: Chart } | { inventory: Inventory };

/** What an upgrade from it takes away. `set` are values without which the old chart does not render that. */
export interface Comparison extends Losses {
  before: Inventory;
  set?: string[];
  extensions?: LostExtension[];
}

export async function withPrevious<T>(
  reference: string,
  pull: PullOptions,
  use: (previous: Previous) => Promise<T>,
): Promise<T> {
  if (isRenderedInput(reference))
    return use(inspectRendered(await readRendered(reference), nameOfInput(reference), {}));
  // The chart that is linted often lies in a folder of the same name.
  const always = Boolean(pull.repo) && /^[^./\\][^/\\]*$/.test(reference) && !reference.endsWith(".tgz");
  return withChart(reference, { ...pull, always }, (chart) => use({ chart }));
}

export function compare(before: Inventory, rendered: Manifest[]): Comparison {
  const gone = removalsOf(before.manifests, rendered, before.releaseNamespace);
  const after = [...rendered.filter((manifest) => !isGuardObject(manifest)), ...gone.filter(survivesUpgrade)];
  const removed = gone.filter((manifest) => !survivesUpgrade(manifest));
  const extensions = lostExtensions(before.manifests, after, removed, before.releaseNamespace);
  return { before, extensions, ...lossesOf({ before, after, removed }) };
}

export type Compare = (flags: RenderOptions, rendered: Manifest[]) => Promise<Comparison[]>;

/** No release has values with which the previous version does not render. But it has to render with some. */
export function comparerOf(previous: Previous, chart: Chart): { compare: Compare; requireCompared(): void } {
  let compared = false;
  let firstFailure: NotRendered | undefined;
  return {
    async compare(flags, rendered) {
      // Rendered YAML stands for one set of values.
      if ("inventory" in previous && compared) return [];
      try {
        const found = await comparisons(previous, chart, flags, rendered);
        compared = true;
        return found;
      } catch (error) {
        if (!(error instanceof NotRendered)) throw error;
        firstFailure ??= error;
        return [];
      }
    },
    requireCompared() {
      if (!compared && firstFailure) throw firstFailure;
    },
  };
}

/** With the same values on both sides, as a user upgrades. Then again for each CRD that users had to switch on. */
async function comparisons(
  previous: Previous,
  chart: Chart,
  flags: RenderOptions,
  rendered: Manifest[],
): Promise<Comparison[]> {
  if ("inventory" in previous) return [compare(previous.inventory, rendered)];
  const inspect = async (options: RenderOptions): Promise<Inventory> =>
    (await inspectChart(previous.chart, options)).inventory;
  // The values that the new chart has saved are the user's on both sides.
  const options = renderOptions(previous.chart, renderOptions(chart, flags));
  const before = await inspect(options);
  const found = [compare(before, rendered)];
  for (const { set, apiVersions } of distinct(before.kinds.flatMap(({ crd }) => crd?.switchedOnBy ?? []))) {
    const more = (given: RenderOptions): RenderOptions => ({
      ...given,
      set: [...(given.set ?? []), ...set],
      apiVersions: [...(given.apiVersions ?? []), ...apiVersions],
    });
    try {
      const [old, next] = await Promise.all([
        inspect(more(options)),
        render(chart, more(renderOptions(chart, flags)), chart.folder, false),
      ]);
      const known = found.flatMap(({ crds }) => crds.map(({ crd }) => crd.resource));
      const crds = compare(old, next).crds.filter(({ crd }) => !known.includes(crd.resource));
      found.push({ before: old, set: [...set, ...apiVersions], crds, service: [], objects: [] });
    } catch (error) {
      // A chart that refuses those values stops the upgrade itself.
      if (!(error instanceof Failure)) throw error;
    }
  }
  return found;
}
