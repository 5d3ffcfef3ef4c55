import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { edit, read, templateCrds, write } from "./tools.ts";

/** Templates an example's CRDs, and puts them, its operator and its roles behind values that are on. */
export function withSwitches(chart) {
  templateCrds(chart);
  const behind = (value) => (text) => `{{- if .Values.${value} }}\n${text}{{- end }}\n`;
  for (const file of crdTemplates(chart)) edit(chart, `templates/${file}`, behind("crds"));
  edit(chart, "templates/operator.yaml", (text) =>
    behind("operator")(text.replace(/(WATCH_NAMESPACE\n +value:) ""/, "$1 {{ quote .Values.watch }}")),
  );
  // The account stays, as in most charts.
  edit(chart, "templates/rbac.yaml", (text) => text.replace(/^(---|\{\{- range)[\s\S]*/m, behind("roles")));
  return edit(chart, "values.yaml", (text) => `${text}crds: true\noperator: true\nroles: true\nwatch: ""\n`);
}

/** The move that destroys a CRD, in a chart that `withSwitches` has changed. */
export function moveCrds(chart) {
  for (const file of crdTemplates(chart)) {
    write(chart, { [`crds/${file}`]: "" });
    renameSync(join(chart, "templates", file), join(chart, "crds", file));
    write(chart, { [`crds/${file}`]: read(chart, `crds/${file}`).replace(/^\{\{.*\n/gm, "") });
  }
  return chart;
}

export function annotateCrds(chart) {
  for (const file of crdTemplates(chart))
    edit(chart, `templates/${file}`, (text) =>
      text.replace("metadata:\n", "metadata:\n  annotations: {helm.sh/resource-policy: keep}\n"),
    );
  return chart;
}

const crdTemplates = (chart) => readdirSync(join(chart, "templates")).filter((file) => file.startsWith("crd-"));
