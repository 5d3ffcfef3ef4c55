import { identityOf } from "../../../../detect/operators/rbac.ts";
import { hookEvents } from "../../../../model/manifest.ts";
import { accountOf } from "../../../../model/rbac.ts";
import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

export const hookAccount: LintRule = {
  id: "hook-account",
  severity: "warning",
  summary:
    "A hand-written delete hook runs as an account, or relies on a role, that is not itself a hook for the same event. An ordinary account or role is missing after a failed install and keeps its rights all the time. It is an error where the object cannot exist when the hook runs.",
  remedy:
    "Give the hook a ServiceAccount, roles and bindings of its own, with the same helm.sh/hook annotation. Give them new names: an upgrade deletes an ordinary object that has become a hook, also if the operator needs it.",
  check: eachHook(({ manifest }, { inventory: { manifests, releaseNamespace } }) => {
    const account = accountOf(manifest);
    const parts = identityOf(manifest, manifests, releaseNamespace);
    if (account !== "default" && !parts.some(({ kind }) => kind === "ServiceAccount")) {
      return { message: `runs as the ServiceAccount ${account}, which the chart does not create`, severity: "error" };
    }
    const event = hookEvents(manifest).includes("post-delete") ? "post-delete" : "pre-delete";
    const outsiders = parts.filter((part) => !hookEvents(part).includes(event));
    const absent = outsiders.find((part) =>
      hookEvents(part).length > 0
        ? /hook-succeeded/.test(part.metadata.annotations?.["helm.sh/hook-delete-policy"] ?? "")
        : event === "post-delete",
    );
    const [part] = absent ? [absent] : outsiders;
    if (!part) return undefined;
    const message = `relies on ${part.kind} ${part.metadata.name}, which is not a ${event} hook`;
    return absent ? { message: `${message} and is gone by then`, severity: "error" } : message;
  }),
};
