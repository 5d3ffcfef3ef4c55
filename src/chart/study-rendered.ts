import { analyse } from "../analysis/analyse.ts";
import { guardsIn } from "../analysis/guard-objects.ts";
import { homeOf } from "../analysis/home.ts";
import { parseManifests } from "../analysis/parse-manifests.ts";
import { Failure } from "../failure.ts";
import type { Config } from "./config.ts";
import type { Study, StudyOptions } from "./study.ts";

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
