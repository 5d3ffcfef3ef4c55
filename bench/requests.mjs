// Runs inside a lab of its own: see run.mjs.
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { Agent, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../scripts/packages.mjs";
import { api, inParallel } from "./lab-api.mjs";
import { inSeconds, plugin, report, timed } from "./measure.mjs";
import { group, pathOf, steps } from "./pod/steps.mjs";

const cwd = mkdtempSync(join(tmpdir(), "fg-bench-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
const kindOf = (step) => step.replace("s", "S");
const objects = steps.flatMap((step) => Array.from({ length: 20 }, (_, index) => ({ step, name: `${step}-${index}` })));

/** Each kind's schema refers to the kind before it, so the last goes first. */
function crdOf(step, index) {
  const reference = { type: "object", properties: { name: { type: "string" } } };
  const spec = { type: "object", properties: index > 0 ? { [`${steps[index - 1]}Ref`]: reference } : {} };
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${step}s.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind: kindOf(step), plural: `${step}s` },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

/** The Kiali-like example with these kinds. Its CRDs are templates, which costs a drain more requests than `crds/`. */
function makeChart() {
  const chart = join(cwd, "chart");
  cpSync(join(root, "examples", "kiali-like"), chart, { recursive: true });
  for (const path of ["crds", "templates/console.yaml"]) rmSync(join(chart, path), { recursive: true });
  for (const file of ["api.mjs", "steps.mjs"]) cpSync(join(root, "bench", "pod", file), join(chart, "files", file));
  cpSync(join(root, "bench", "pod", "steps-operator.mjs"), join(chart, "files", "operator.mjs"));
  const crds = steps.map(crdOf).map((crd) => JSON.stringify(crd));
  writeFileSync(join(chart, "templates", "crds.yaml"), crds.join("\n---\n"));
  const rbac = join(chart, "templates", "rbac.yaml");
  const plurals = steps.map((step) => `${step}s`).join(", ");
  writeFileSync(rbac, readFileSync(rbac, "utf8").replace("consoles, consoles/status", plurals));
  return chart;
}

const fill = () =>
  inParallel(objects, ({ step, name }) => {
    const metadata = { name, finalizers: [`${group}/finalizer`] };
    return api("POST", pathOf(step), {}, { apiVersion: `${group}/v1`, kind: kindOf(step), metadata });
  });

/** Runs a command through a proxy, and returns every request that it and its Helm have sent. */
async function requestsOf(args, exitCodes) {
  const requests = [];
  const agent = new Agent({ ca: process.env.BENCH_CA, keepAlive: true });
  const proxy = createServer((incoming, outgoing) => {
    const { method, url } = incoming;
    requests.push({ method, url });
    const { host, ...passed } = incoming.headers;
    const headers = { ...passed, authorization: `Bearer ${process.env.BENCH_TOKEN}` };
    const forwarded = request(process.env.BENCH_SERVER + url, { method, headers, agent }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const KUBECONFIG = join(cwd, "kubeconfig");
  const entries = {
    clusters: [{ name: "proxy", cluster: { server: `http://127.0.0.1:${proxy.address().port}` } }],
    contexts: [{ name: "proxy", context: { cluster: "proxy" } }],
  };
  writeFileSync(
    KUBECONFIG,
    JSON.stringify({ apiVersion: "v1", kind: "Config", "current-context": "proxy", ...entries }),
  );
  try {
    return { requests, ...(await timed([...plugin, ...args], { cwd, exitCodes, env: { KUBECONFIG } })) };
  } finally {
    proxy.close().closeAllConnections();
    agent.destroy();
  }
}

function reportRequests(what, { requests: { length }, seconds }, most) {
  report(`requests of ${what}`, String(length), inSeconds(seconds), "in", `at most ${most}`, length <= most);
}

const chart = makeChart();
const helm = (...args) => timed([process.env.HELM4, "-n", "bench", ...args]);
await helm("install", "rel", chart, "--create-namespace", "--wait");

await fill();
const drained = await requestsOf(["drain", "rel", "-n", "bench", "--scope", "namespace", "--timeout", "15m"], [0]);
const deleted = drained.requests.flatMap(({ method, url }) => (method === "DELETE" ? /step\d+/.exec(url)[0] : []));
if (
  deleted.join() !==
  objects
    .map(({ step }) => step)
    .reverse()
    .join()
)
  throw new Error("the drain did not delete each object once, in 150 steps");
reportRequests("a drain of 3000 objects in 150 steps", drained, 2 * (objects.length + steps.length));

await timed(["kubectl", "-n", "bench", "scale", "deployment", "--all", "--replicas", "0"]);
await timed(["kubectl", "-n", "bench", "wait", "pod", "--all", "--for", "delete", "--timeout", "2m"]);
await fill();
await inParallel(objects, ({ step, name }) => api("DELETE", `${pathOf(step)}/${name}`));
// Doctor gives an operator a minute before it calls an object stuck.
await sleep(62_000);
reportRequests("doctor -A, 3000 stuck objects of 150 kinds", await requestsOf(["doctor", "-A"], [2]), 1000);
