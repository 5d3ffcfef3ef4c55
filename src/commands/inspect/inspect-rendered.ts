import type { Config } from "../../chart/config.ts";
import { releaseNamespaceOf } from "../../detect/release-namespace.ts";
import { Failure } from "../../failure.ts";
import { takeInventory } from "../../guard/inventory.ts";
import { guardsIn } from "../../guard/rendered-guard.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import type { Inspection, InspectOptions } from "./inspect-chart.ts";

/** Analyses YAML that was rendered elsewhere. */
export function inspectRendered(
  text: string,
  name: string,
  config: Config,
  { catalog, schemas }: InspectOptions = {},
): Inspection {
  const manifests = parseManifests(text, schemas);
  if (manifests.length === 0)
    throw new Failure(
      `${name} holds no Kubernetes objects`,
      "Pass it what `helm template --include-crds` prints, and check that this succeeded.",
    );
  return {
    manifests,
    guards: guardsIn(manifests),
    inventory: takeInventory(manifests, {
      releaseNamespace: releaseNamespaceOf(manifests, process.env.HELM_NAMESPACE || "default"),
      choices: config,
      catalog,
    }),
  };
}
