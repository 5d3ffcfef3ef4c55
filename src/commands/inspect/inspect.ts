import type { Config } from "../../chart/config.ts";
import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { renderOptions } from "../../chart/render.ts";
import { configAt, isRenderedInput, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { defaultScope } from "../../detect/planning.ts";
import type { Scope } from "../../model/plan.ts";
import { type Inspection, inspectChart } from "./inspect-chart.ts";
import { inspectRendered } from "./inspect-rendered.ts";

export interface InspectRequest extends ChartOptions {
  catalog: boolean;
  /** The file that configures rendered YAML. */
  config?: string;
}

/** What a chart or rendered YAML holds, and the scope that its guard has or would get. */
export async function inspect(
  reference: string,
  request: InspectRequest,
): Promise<{ inventory: Inventory; scope: Scope }> {
  const withScope = ({ inventory, guards }: Inspection, config: Config): { inventory: Inventory; scope: Scope } => ({
    inventory,
    scope: guards[0]?.plan.policy.scope ?? config.scope ?? defaultScope(inventory),
  });
  if (isRenderedInput(reference)) {
    const config = configAt(request.config);
    return withScope(inspectRendered(await readRendered(reference), nameOfInput(reference), config, request), config);
  }
  return withChart(reference, request.pull, async (chart) =>
    withScope(await inspectChart(chart, renderOptions(chart, request.render), request), chart.config),
  );
}
