import { crdsIn } from "../../../../detect/kinds/crds.ts";
import { refusalsOf } from "../../api-server/refusals.ts";
import type { LintRule } from "../../rule.ts";
import { isDeleteHook } from "./delete-hook-objects.ts";

export const hookInvalid: LintRule = {
  id: "hook-invalid",
  severity: "error",
  summary:
    "The API server would refuse a delete hook. Helm first sends it at uninstall, which then fails and leaves the release `uninstalling`. That includes a misspelt field, which Helm 3 drops and Helm 4 fails on.",
  remedy: "Correct that field in the template, or in the values that fill it.",
  check: ({ manifests, kubeVersion }) => {
    const hooks = manifests.filter(isDeleteHook);
    const crds = hooks.length > 0 ? crdsIn(manifests) : [];
    return hooks.flatMap((hook) =>
      refusalsOf(hook, { crds, kubeVersion }).map(({ field, says }) => ({
        message: `${`${hook.kind} ${hook.metadata.name}`.trim()} would be refused: ${field} ${says}`,
        at: hook,
      })),
    );
  },
};
