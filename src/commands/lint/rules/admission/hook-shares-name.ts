import { groupBy } from "../../../../collections.ts";
import { crdsIn } from "../../../../detect/kinds/crds.ts";
import { groupOf, type Manifest } from "../../../../model/manifest.ts";
import { fileOf } from "../../../../model/manifest-source.ts";
import { isClusterScoped } from "../../api-server/refusals.ts";
import type { LintRule } from "../../rule.ts";
import { eventsOf, isDeleteHook } from "./delete-hook-objects.ts";

export const hookSharesName: LintRule = {
  id: "hook-shares-name",
  severity: "error",
  summary:
    "A delete hook has the kind and name of another one, or of an object that is there at uninstall. Helm then fails because the name is taken, or deletes the other object to make room.",
  remedy:
    "Give the hook a name of its own, and do not rename the other object: an upgrade deletes what was renamed. To use one object for both events, annotate it with helm.sh/hook: pre-delete,post-delete.",
  check: ({ manifests, inventory: { releaseNamespace } }) => {
    if (!manifests.some(isDeleteHook)) return [];
    const crds = crdsIn(manifests);
    const named = manifests.filter(({ metadata: { name, generateName } }) => name && name !== generateName);
    const namesakes = groupBy(named, (manifest) => {
      const { name, namespace = releaseNamespace } = manifest.metadata;
      return [groupOf(manifest), manifest.kind, isClusterScoped(manifest, crds) ? "" : namespace, name].join("/");
    });
    return [...namesakes.values()].flatMap((objects) => {
      const hook = objects.findLast(isDeleteHook);
      const other = hook && objects.find((object) => object !== hook && collides(hook, object));
      if (!hook || !other) return [];
      const what = eventsOf(other).length > 0 ? `a ${eventsOf(other).join(",")} hook` : "an ordinary object";
      const where = fileOf(other) ? ` in ${fileOf(other)}` : "";
      return [{ message: `${hook.kind} ${hook.metadata.name} shares its name with ${what}${where}`, at: hook }];
    });
  },
};

/** A hook of another event has done its work by then, and is in the way only if neither policy removes it. */
function collides(hook: Manifest, other: Manifest): boolean {
  if (isDeleteHook(other) || eventsOf(other).length === 0) return true;
  return !policyOf(hook).includes("before-hook-creation") && !policyOf(other).includes("hook-succeeded");
}

function policyOf({ list, metadata }: Manifest): string {
  return String((list ?? metadata).annotations?.["helm.sh/hook-delete-policy"] ?? "before-hook-creation");
}
