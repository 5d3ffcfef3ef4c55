import type { Choices } from "../../chart/choices.ts";
import { configAt, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { unique } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { Failure } from "../../failure.ts";
import { inheritChoices } from "../../guard/inherited-choices.ts";
import { takeInventory } from "../../guard/inventory.ts";
import { policiesFor } from "../../guard/namespace-guard/namespace-policies.ts";
import type { RenderedGuard } from "../../guard/rendered-guard.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { subchartOf } from "../../model/manifest-source.ts";
import type { PlannedOperator, ReleaseName } from "../../model/plan.ts";
import { withExtensions } from "../../olm/extensions/plan.ts";
import { kindsOf, withInstallations } from "../../olm/installation.ts";
import { makeEnginePlan, operatorsOf } from "../drain/engine-plan.ts";
import { liveCrds } from "../drain/live-crds.ts";
import { noSuchRelease, readTarget } from "../drain/target.ts";
import { inspectRendered } from "../inspect/inspect-rendered.ts";

/** `reference` is a file of rendered YAML, or `-`. */
export async function policiesForRendered(reference: string, configFile: string | undefined): Promise<object[]> {
  const config = configAt(configFile);
  const found = inspectRendered(await readRendered(reference), nameOfInput(reference), config);
  const inventory = takeInventory(found.manifests, {
    releaseNamespace: found.inventory.releaseNamespace,
    choices: choicesFor(config, found.guards, found.inventory),
  });
  return requirePolicies(inventory, operatorsOf(inventory));
}

export async function policiesForRelease(
  { client, context }: Cluster,
  release: ReleaseName,
  configFile: string | undefined,
): Promise<object[]> {
  const config = configAt(configFile);
  const target = await readTarget(client, release);
  if (!target) throw noSuchRelease(release, context);
  const { inventory: found, plan, installations, extensions } = await makeEnginePlan(client, target, {});
  const choices = choicesFor(config, target.guards, found);
  const add = unique([
    ...(choices.kinds?.add ?? []),
    ...installations.flatMap(kindsOf),
    ...extensions.flatMap(({ kinds }) => kinds),
  ]);
  const inventory = takeInventory(target.manifests, {
    releaseNamespace: found.releaseNamespace,
    choices: { ...choices, kinds: { ...choices.kinds, add } },
    live: [...found.kinds.flatMap(({ crd }) => crd ?? []), ...(await liveCrds(client, config.kinds?.add ?? []))],
  });
  const { operators } = withExtensions(
    withInstallations({ ...plan, operators: operatorsOf(inventory) }, installations),
    extensions,
  );
  return requirePolicies(inventory, operators);
}

/** The configuration over what the guards were told. An operator that the top chart's guard lacks was excluded. */
function choicesFor(config: Choices, guards: RenderedGuard[], { operators }: Inventory): Choices {
  const guarded = guards.filter(({ manifest }) => subchartOf(manifest) === "").flatMap(({ plan }) => plan.operators);
  const left = operators.filter(({ name }) => guarded.length > 0 && !guarded.some((other) => other.name === name));
  const exclude = [...(config.operators?.exclude ?? []), ...left.map(({ kind, name }) => `${kind}/${name}`)];
  return { ...inheritChoices(config, guards), operators: { ...config.operators, exclude } };
}

function requirePolicies(inventory: Inventory, operators: PlannedOperator[]): object[] {
  const policies = policiesFor(inventory, operators);
  if (operators.length > 0 && policies.length > 0) return policies;
  throw new Failure(
    "there is no operator with a namespaced kind to protect",
    "The input must hold the operator's workload, its RBAC and its CRDs. `helm finalizer-guard inspect -` shows what is found.",
  );
}
