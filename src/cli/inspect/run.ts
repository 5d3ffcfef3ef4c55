import type { Config } from "../../chart/config.ts";
import { withChart } from "../../chart/locate.ts";
import { renderOptions } from "../../chart/render.ts";
import { configAt, isRenderedInput, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { type Inspection, inspectChart } from "../../commands/inspect/inspect-chart.ts";
import { inspectRendered } from "../../commands/inspect/inspect-rendered.ts";
import { deleteHooksIn } from "../../detect/delete-hooks.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { howToSettle, laterKinds } from "../../detect/messages.ts";
import { defaultScope } from "../../detect/planning.ts";
import { exitCodes } from "../../failure.ts";
import type { Scope } from "../../model/plan.ts";
import { type RenderFlags, renderOptionsOf } from "../flags/shared-flags.ts";
import { print, printJson } from "../output/print.ts";
import { inventoryAsMermaid } from "./mermaid.ts";
import { inventoryAsText } from "./text.ts";

interface Flags extends RenderFlags {
  catalog: boolean;
  config?: string;
  output: "text" | "json" | "mermaid";
}

export async function run(reference: string, flags: Flags): Promise<number> {
  const [{ inventory, guards }, config] = await inspect(reference, flags);
  const scope = guards[0]?.plan.policy.scope ?? config.scope ?? defaultScope(inventory);
  if (flags.output === "json") printJson(asJson(inventory, scope));
  else print(...(flags.output === "mermaid" ? inventoryAsMermaid(inventory) : inventoryAsText(inventory, scope)));
  return exitCodes.done;
}

async function inspect(reference: string, flags: Flags): Promise<[Inspection, Config]> {
  if (isRenderedInput(reference)) {
    const config = configAt(flags.config);
    return [inspectRendered(await readRendered(reference), nameOfInput(reference), config, flags), config];
  }
  return withChart(reference, flags, async (chart) => [
    await inspectChart(chart, renderOptions(chart, renderOptionsOf(flags)), flags),
    chart.config,
  ]);
}

function asJson(inventory: Inventory, scope: Scope): object {
  const later = laterKinds(inventory);
  return {
    operators: inventory.operators.map(({ kind, name, namespace, watch, reasons }) => ({
      kind,
      name,
      namespace,
      watch,
      reasons,
    })),
    kinds: inventory.kinds.map(({ resource, role, unsure, edges, reasons }) => ({
      resource,
      role,
      ...(unsure && { unsure, settle: howToSettle({ resource }) }),
      before: later.get(resource),
      reasons: [...reasons, ...edges.map(({ to, reason }) => `before ${to}: ${reason}`)],
    })),
    scope,
    holdsData: inventory.holdsData ?? null,
    carriers: inventory.carriers.map(({ resource }) => resource),
    hooks: deleteHooksIn(inventory).map(({ manifest, purpose }) => ({
      kind: manifest.kind,
      name: manifest.metadata.name,
      purpose,
    })),
  };
}
