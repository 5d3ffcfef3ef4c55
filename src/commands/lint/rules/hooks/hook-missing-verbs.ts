import { bindingsOf, roleOf } from "../../../../detect/operators/rbac.ts";
import { hookEvents } from "../../../../model/manifest.ts";
import { allowing } from "../../../../model/rbac.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

export const hookMissingVerbs: LintRule = {
  id: "hook-missing-verbs",
  severity: "error",
  summary:
    "A hand-written delete hook lacks a right that its script needs. This shows only at uninstall, and leaves the release `uninstalling`.",
  remedy:
    "Grant the hook's account those verbs. kubectl needs list to delete with --all or a selector, and list and watch to wait.",
  check: eachHook(({ manifest, grants, script, kinds, purpose }, { inventory: { manifests, releaseNamespace } }) => {
    if (!hookEvents(manifest).includes("pre-delete") || !["drains", "gates"].includes(purpose)) return undefined;
    // What a role from outside the chart allows is unknown.
    if (
      bindingsOf(manifest, manifests, releaseNamespace).some(
        (binding) => !roleOf(binding, manifests, releaseNamespace) && binding.roleRef?.name !== "cluster-admin",
      )
    )
      return undefined;
    const kubectl = /kubectl/.test(script);
    // Deleting a CRD needs no right on its objects.
    if (/\bdelete\s+(crds?|customresourcedefinitions?)\b/.test(script)) return undefined;
    const waits = kubectl && (!/--wait=false/.test(script) || /\swait\s/.test(script));
    const verbs =
      purpose === "gates"
        ? ["list"]
        : [
            "delete",
            ...(waits || /--all\b|\s-l\b|--selector/.test(script) ? ["list"] : []),
            ...(waits ? ["watch"] : []),
          ];
    const everywhere = /\s(-A|--all-namespaces)\b/.test(script);
    const byName = grants.map((grant) => ({ ...grant, resourceNames: [] }));
    const lacking = kinds.flatMap(({ resource }) => {
      const missing = verbs.filter(
        (verb) => !allowing(byName, resource, verb).some(({ namespace }) => !everywhere || !namespace),
      );
      return missing.length > 0 ? [`${missing.join("/")} ${resource}`] : [];
    });
    return lacking.length > 0 && `may not ${inWords(lacking)}${everywhere ? " in all namespaces" : ""}`;
  }),
};
