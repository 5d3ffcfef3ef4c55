// Runs inside a lab of its own: see run.mjs.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "../scripts/packages.mjs";
import { medians, plugin, reportRatio, timed } from "./measure.mjs";

process.env.KUBECONFIG = process.env.FINALIZER_GUARD_TEST_KUBECONFIG;
const folder = mkdtempSync(join(tmpdir(), "fg-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
process.env.KUBECACHEDIR = join(folder, "cache");
const helm = (...args) => timed([process.env.HELM4, ...args]);

const filesOf = (chart) =>
  readdirSync(chart, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

function writeChart(name, files) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name, file)), { recursive: true });
    writeFileSync(join(folder, name, file), text);
  }
  return join(folder, name);
}

const application = writeChart("application", {
  "Chart.yaml": "apiVersion: v2\nname: application\nversion: 1.0.0\n",
  "templates/all.yaml": `
{{- range list "ServiceAccount" "ConfigMap" "Secret" }}
---
apiVersion: v1
kind: {{ . }}
metadata: {name: {{ $.Release.Name }} }
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }} }
spec: {ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }} }
spec:
  replicas: 0
  selector: {matchLabels: {app: {{ .Release.Name }} }}
  template:
    metadata: {labels: {app: {{ .Release.Name }} }}
    spec: {containers: [{name: app, image: example.com/app:1}]}
`,
});

/** 300 KB of described fields, as generated schemas have them. */
const fields = Array.from(
  { length: 1500 },
  (_, index) => `field${index}: {type: string, description: "${"What this field means. ".repeat(7)}"}`,
);

/** An example with an API group of its own. */
async function operator(example, name, { guarded, large }) {
  const chart = join(folder, name);
  cpSync(join(root, "examples", example), chart, { recursive: true });
  for (const file of filesOf(chart)) {
    const text = readFileSync(file, "utf8").replaceAll(example, name);
    const grown = (line, indent) => fields.map((field) => `${indent}${field}\n`).join("") + line;
    writeFileSync(file, large && file.includes("/crds/") ? text.replace(/^( +)protected:/m, grown) : text);
  }
  if (guarded) await timed([...plugin, "inject", chart]);
  return chart;
}

// Of 100 releases in 25 namespaces, 30 are operators. Half of those are guarded, and a third have a large CRD.
const examples = ["kiali-like", "strimzi-like", "grafana-like", "sdk-like"];
const releases = Array.from({ length: 100 }, (_, index) => ({ name: `r${index}`, namespace: `team-${index % 25}` }));
for (const [index, { name, namespace }] of releases.entries()) {
  const options = { guarded: index % 8 < 4, large: index % 3 === 0 };
  const chart = index < 30 ? await operator(examples[index % 4], `operator${index}`, options) : application;
  await helm("install", name, chart, "-n", namespace, "--create-namespace", "--set", "replicas=0");
}

// No operator runs, so their finalizers are set here. Each of these releases then has a finding, and needs a remedy.
const { output: kinds } = await timed(["kubectl", "get", "crd", "-o", "jsonpath={.items[*].metadata.name}"]);
const { output } = await timed(["kubectl", "get", kinds.replaceAll(" ", ","), "-A", "-o", "json"]);
const objects = JSON.parse(output);
for (const { apiVersion, metadata } of objects.items) metadata.finalizers = [`${apiVersion.split("/")[0]}/cleanup`];
await timed(["kubectl", "replace", "-f", "-"], { input: JSON.stringify(objects) });

async function audit() {
  const { seconds, output } = await timed([...plugin, "audit", "-A"], { exitCodes: [2] });
  if (!/^100 releases: 70 would uninstall cleanly, \d+ would hang, \d+ would be refused by the guard\.$/m.test(output))
    throw new Error(`the audit did not judge them all:\n${output.slice(-2000)}`);
  return seconds;
}

async function getManifests() {
  let total = 0;
  for (const { name, namespace } of releases) total += (await helm("get", "manifest", name, "-n", namespace)).seconds;
  return total;
}

const [base, audited] = await medians(3, [getManifests, audit]);
reportRatio("audit -A of 100 releases", audited, "helm get manifest of each", base, 2);
