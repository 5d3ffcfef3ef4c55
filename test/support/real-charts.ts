import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./tools.ts";

/** Other projects' charts are not ours to commit. The variable names a folder of them, each with an optional NAME.values.yaml. */
const folder = process.env.FINALIZER_GUARD_CHARTS;
export const realCharts = folder
  ? readdirSync(folder).filter((name) => existsSync(join(folder, name, "Chart.yaml")))
  : [];

export function copyOfRealChart(name) {
  const chart = join(scratch(), name);
  cpSync(join(folder, name), chart, { recursive: true });
  const values = join(folder, `${name}.values.yaml`);
  return { chart, values: existsSync(values) ? ["-f", values] : [] };
}
