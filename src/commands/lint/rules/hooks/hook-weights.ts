import { identityOf } from "../../../../detect/operators/rbac.ts";
import { hookEvents, hookWeight, type Manifest } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

export const hookWeights: LintRule = {
  id: "hook-weights",
  severity: "error",
  summary:
    "Helm creates hooks by weight and then by name, and waits for each Job. A Job that comes before its account, role or script never gets them.",
  remedy: "Give the Job a higher helm.sh/hook-weight than everything that it needs.",
  check: eachHook(({ manifest, scripts }, { inventory: { manifests, releaseNamespace } }) => {
    const events = hookEvents(manifest).filter((event) => event.endsWith("-delete"));
    // Between equal names Helm goes by kind, which puts the Job last.
    const comesLater = (other: Manifest): boolean =>
      hookWeight(other) === hookWeight(manifest)
        ? other.metadata.name > manifest.metadata.name
        : hookWeight(other) > hookWeight(manifest);
    const late = [...identityOf(manifest, manifests, releaseNamespace), ...scripts].find(
      (other) => hookEvents(other).some((event) => events.includes(event)) && comesLater(other),
    );
    return (
      late &&
      `(weight ${hookWeight(manifest)}) runs before Helm creates ${late.kind} ${late.metadata.name} (weight ${hookWeight(late)})`
    );
  }),
};
