import { readdirSync } from "node:fs";
import { join } from "node:path";
import { helm } from "./run.ts";

/** Packages a chart into an empty folder, and returns the archive's path. */
export async function packageChart(chart: string, folder: string): Promise<string> {
  await helm(["package", `--destination=${folder}`, "--", chart], "Make `helm package` succeed on the chart first.");
  return join(folder, readdirSync(folder)[0] ?? "");
}
