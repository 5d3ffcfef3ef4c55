import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../scripts/packages.mjs";
import { timed } from "./measure.mjs";

export const folder = mkdtempSync(join(tmpdir(), "fg-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
export const seconds = (command, options) => async () => (await timed(command, options)).seconds;
export const template = (chart) => [process.env.HELM4, "template", chart, "--include-crds", "--kube-version", "1.34.0"];

/** The Grafana-like example with 22 more CRDs of 260 KB each, as dense with descriptions as real ones. */
function largeChart(name) {
  const chart = join(folder, name);
  cpSync(join(root, "examples", "grafana-like"), chart, { recursive: true });
  const field = (index) => [
    `field${index}:`,
    "  description: |-",
    ...Array(3).fill("    What this field means, at the length that generated schemas have."),
    "  type: string",
  ];
  const fields = Array.from({ length: 760 }, (_, index) =>
    field(index)
      .map((line) => `${" ".repeat(16)}${line}\n`)
      .join(""),
  ).join("");
  const dashboards = readFileSync(join(chart, "crds", "dashboards.yaml"), "utf8").replace(
    /^ {16}protected:/m,
    (line) => fields + line,
  );
  for (let index = 0; index < 22; index++) {
    writeFileSync(
      join(chart, "crds", `kind${index}.yaml`),
      dashboards.replaceAll("dashboards", `kind${index}s`).replace("Dashboard", `Kind${index}`),
    );
  }
  return chart;
}

export const small = join(root, "examples", "kiali-like");
export const large = largeChart("large");
export const charts = [
  ["a small chart", small],
  ["a chart of 6 MB", large],
  ...process.argv.slice(2).map((path) => [path, path]),
];
