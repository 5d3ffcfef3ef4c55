import { configAt, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { Failure } from "../../failure.ts";
import { policiesFor } from "../../guard/namespace-policies.ts";
import { readRelease } from "../../helm/releases.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { PlannedOperator, ReleaseName } from "../../model/plan.ts";
import { makeEnginePlan, operatorsOf } from "../drain/engine-plan.ts";
import { noSuchRelease, releaseTarget } from "../drain/target.ts";
import { inspectRendered } from "../inspect/inspect-rendered.ts";

/** `reference` is a file of rendered YAML, or `-`. */
export async function policiesForRendered(reference: string, config: string | undefined): Promise<object[]> {
  const { inventory } = inspectRendered(await readRendered(reference), nameOfInput(reference), configAt(config));
  return requirePolicies(inventory, operatorsOf(inventory));
}

export async function policiesForRelease({ client, context }: Cluster, release: ReleaseName): Promise<object[]> {
  const stored = await readRelease(release);
  if (!stored) throw noSuchRelease(release, context);
  const { inventory, plan } = await makeEnginePlan(client, releaseTarget(stored), {});
  return requirePolicies(inventory, plan.operators);
}

function requirePolicies(inventory: Inventory, operators: PlannedOperator[]): object[] {
  const policies = policiesFor(inventory, operators);
  if (operators.length > 0 && policies.length > 0) return policies;
  throw new Failure(
    "there is no operator with a namespaced kind to protect",
    "Give the operator's workload, its RBAC and its CRDs. `helm finalizer-guard inspect -` shows what is found.",
  );
}
