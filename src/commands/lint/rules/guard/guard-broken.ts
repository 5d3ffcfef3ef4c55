import { isGuardObject } from "../../../../guard/names.ts";
import { type Manifest, podSpecOf } from "../../../../model/manifest.ts";
import { type Fault, inFile, type LintRule } from "../../rule.ts";

export const guardBroken: LintRule = {
  id: "guard-broken",
  severity: "error",
  summary:
    "A file of the guard is missing or no longer matches its checksum, a template that it reads was renamed, or it renders no Job or no account. Comments above a file's first line, such as a licence header, are no edit. Mend a library chart with `helm dependency update`.",
  remedy: "Write the guard again: helm finalizer-guard inject CHART",
  fixable: true,
  check: ({ audit, chart, guards, manifests }) => [
    ...(audit?.damaged ?? []).map(({ file, how }) => ({
      message: how === "edited" ? `The guard's ${file} was edited` : `The guard needs ${file}, which is gone`,
      at: inFile(chart, file),
    })),
    ...guards.flatMap(({ manifest }) => missingParts(manifest, manifests.filter(isGuardObject))),
  ],
};

/** `plan` is the ConfigMap that holds a guard's plan. Its Job and its own account have the same name. */
function missingParts(plan: Manifest, objects: Manifest[]): Fault[] {
  const { name } = plan.metadata;
  const find = (kind: string): Manifest | undefined =>
    objects.find((object) => object.kind === kind && object.metadata.name === name);
  const job = find("Job");
  const needed =
    job && podSpecOf(job).serviceAccountName === name ? ["ServiceAccount", "Role", "RoleBinding"] : ["Job"];
  const missing = needed.filter((kind) => !find(kind));
  return missing.length > 0 ? [{ message: `The guard renders no ${missing.join(", no ")}`, at: plan }] : [];
}
