import { dump } from "js-yaml";
import { configAt, isRenderedInput, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { makePlan, operatorsOf } from "../../commands/drain/engine-plan.ts";
import { noSuchRelease, releaseTarget } from "../../commands/drain/target.ts";
import { inspectRendered } from "../../commands/inspect/inspect-rendered.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { policiesFor } from "../../guard/namespace-policies.ts";
import { readRelease } from "../../helm/releases.ts";
import type { Plan } from "../../model/plan.ts";
import { withCluster } from "../connect.ts";
import { note, printExactly } from "../output/print.ts";

export async function run(reference: string, flags: { config?: string }): Promise<number> {
  if (isRenderedInput(reference)) {
    const { inventory } = inspectRendered(
      await readRendered(reference),
      nameOfInput(reference),
      configAt(flags.config),
    );
    return printPolicies(inventory, operatorsOf(inventory));
  }
  return withCluster(async (cluster) => {
    const stored = await readRelease(reference, cluster.namespace);
    if (!stored) throw noSuchRelease(reference, cluster);
    const { inventory, plan } = await makePlan(cluster, releaseTarget(stored), {});
    return printPolicies(inventory, plan.operators);
  });
}

function printPolicies(inventory: Inventory, operators: Plan["operators"]): number {
  const policies = policiesFor(inventory, operators);
  if (operators.length === 0 || policies.length === 0) {
    throw new Failure(
      "there is no operator with a namespaced kind to protect",
      "Give the operator's workload, its RBAC and its CRDs. `helm finalizer-guard inspect -` shows what is found.",
    );
  }
  printExactly(policies.map((policy) => `---\n${dump(policy, { lineWidth: -1, noRefs: true })}`).join(""));
  note("Apply this with kubectl on Kubernetes 1.30 or later. Nothing removes these policies for you.");
  return exitCodes.done;
}
