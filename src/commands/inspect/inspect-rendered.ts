import type { Config } from "../../chart/config.ts";
import { analyse } from "../../detect/analyse.ts";
import { homeOf } from "../../detect/release-namespace.ts";
import { Failure } from "../../failure.ts";
import { guardsIn } from "../../guard/rendered-guard.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import type { Study, StudyOptions } from "./inspect-chart.ts";

/** Analyses YAML that was rendered elsewhere. */
export function studyRendered(
  text: string,
  name: string,
  config: Config,
  { catalog, schemas }: StudyOptions = {},
): Study {
  const manifests = parseManifests(text, schemas);
  if (manifests.length === 0)
    throw new Failure(
      `${name} holds no Kubernetes objects`,
      "Pass it what `helm template --include-crds` prints, and check that this succeeded.",
    );
  return {
    manifests,
    guards: guardsIn(manifests),
    inventory: analyse(manifests, {
      home: homeOf(manifests, process.env.HELM_NAMESPACE || "default"),
      choices: config,
      catalog,
    }),
  };
}
