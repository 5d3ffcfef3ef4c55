import type { DescribedRule } from "../../lint/rule.ts";

/** What `verify` reports. A finding's own remedy fits its chart more closely than these. */
export const verifyRules = [
  {
    id: "uninstall-fails",
    severity: "error",
    summary: "`helm uninstall` ended with an error.",
    remedy: "Clear the cause that the hook or Helm names.",
  },
  {
    id: "object-hangs",
    severity: "error",
    summary: "An object is being deleted, and its finalizer does not finish.",
    remedy: "Add the guard with `inject`. If the chart has it, let `verify --learn` find the order.",
  },
  {
    id: "object-stranded",
    severity: "error",
    summary: "An object outlived the operator with a finalizer, so it will hang when it is deleted.",
    remedy: "Add the guard with `inject`. If the chart has it, let `verify --learn` find the kinds.",
  },
  {
    id: "object-leaks",
    severity: "error",
    summary: "An object that the release or its operator made is still there.",
    remedy: "Have a finalizer or an owner reference remove it. If it is meant to stay, name it with --ignore.",
  },
  {
    id: "kind-unreadable",
    severity: "error",
    summary: "A kind could not be listed after the uninstall. It is a warning if the run had no object of it.",
    remedy:
      "If its CRD converts through the operator's webhook, have the CRD go with the release, or serve one version.",
  },
  {
    id: "nothing-proved",
    severity: "warning",
    summary: "No finalizer was ever set, so the uninstall had nothing to hang on.",
    remedy:
      "Give the operator something to do with --samples, or values that create a custom resource. If it is slow, raise --settle.",
  },
  {
    id: "kept-with-finalizer",
    severity: "warning",
    summary: "An object that is marked to keep has a finalizer, and no operator any more.",
    remedy: "Tell the chart's users to install the operator again before they delete it.",
  },
  {
    id: "hook-stays",
    severity: "warning",
    summary: "Helm leaves a hook's object that has no delete policy.",
    remedy: "Annotate it with helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded.",
  },
  {
    id: "maybe-leaked",
    severity: "warning",
    summary: "An object came during the run, and either the operator or something else made it. It is not deleted.",
    remedy: "Run verify on a cluster that nothing else uses.",
  },
  {
    id: "kind-not-tried",
    severity: "note",
    summary: "There was no object of one of the operator's kinds.",
    remedy: "Give --samples an object of each kind.",
  },
] as const satisfies DescribedRule[];

export type RuleId = (typeof verifyRules)[number]["id"];
