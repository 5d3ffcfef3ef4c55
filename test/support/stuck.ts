import { conditionsOf, create, remove, until } from "./cluster.ts";
import { otherContext, printedCommand, runAsPrinted } from "./printed.ts";
import { scenario } from "./scenario.ts";
import { ok } from "./tools.ts";

/** An example whose operator is gone with its namespace, and whose objects hang. Its outside system lives on. */
export async function stuckNamespace(t, which, options = {}) {
  const s = await scenario(t, which, { guard: false, ...options });
  const values = ["--set", `backendNamespace=${await s.namespace("backend")}`];
  await s.install(values);
  await s.finalizersOn();
  await remove("deployments.apps", s.ns, "rel-operator");
  await s.noPods();
  await remove("namespaces", undefined, s.ns);
  await until("only the finalizers are left", async () => (await conditionsOf(s.ns)).includes("SomeFinalizersRemain"));
  return { s, values };
}

/** With a current context that is the wrong one, so that a repair works only if it names the right one. */
export const doctor = async (s, ...args) => {
  const { stdout, exitCode } = await s.plugin(["doctor", "-o", "json", ...otherContext(), ...args]);
  return { ...JSON.parse(stdout), exitCode };
};

/** Runs the command in `advice` that has this text. The chart is all that the plugin cannot know. */
export function follow({ major, chart, folder }, advice, text, options) {
  const command = printedCommand(advice, text).replace(" CHART ", ' "$CHART" ');
  return ok(runAsPrinted(command, { major, cwd: folder, env: { CHART: chart }, ...options }));
}

/** Waits until doctor names exactly these causes, and returns its first finding. */
export async function diagnosed(s, ...causes) {
  let last = [];
  const report = await until(
    `doctor says ${causes}`,
    async () => {
      const found = await doctor(s);
      last = found.findings;
      return String(last.map(({ cause }) => cause)) === String(causes) && found;
    },
    90,
  ).catch((error) => {
    throw new Error(`${error.message}, and not:\n${JSON.stringify(last, null, 2)}`);
  });
  if (report.exitCode !== 2) throw new Error(`doctor exited with ${report.exitCode}`);
  return report.findings[0];
}

/** Registers a webhook with no pod behind it, and waits until it refuses updates of this object. */
export async function deadWebhook(s, plural, name) {
  const rules = [{ apiGroups: [s.group], apiVersions: ["*"], operations: ["UPDATE"], resources: [plural] }];
  await create("validatingwebhookconfigurations.admissionregistration.k8s.io", {
    metadata: { name: s.id },
    webhooks: [
      {
        name: s.group,
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        rules,
        clientConfig: { service: { name: "gone", namespace: s.ns } },
      },
    ],
  });
  await until("updates are refused", () =>
    s.patch(plural, name, { spec: { at: Date.now() } }).then(
      () => false,
      ({ refusedBy }) => refusedBy === "admission-webhook",
    ),
  );
}
