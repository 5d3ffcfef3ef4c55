import { podSpecOf } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

export const hookNoDeadline: LintRule = {
  id: "hook-no-deadline",
  severity: "warning",
  summary:
    "A hand-written delete hook has no deadline. When Helm gives up after five minutes it names no cause, and the Job runs on.",
  remedy:
    "Set activeDeadlineSeconds on the pod, below Helm's --timeout. Do not set it on the Job, which would then delete the pod and its log.",
  check: eachHook(({ manifest, script }) => {
    const bounded = [manifest.spec, podSpecOf(manifest)].some(
      (spec) => (spec as { activeDeadlineSeconds?: number } | undefined)?.activeDeadlineSeconds,
    );
    return !bounded && !/--timeout[= ]["']?[1-9]/.test(script) && "has no deadline";
  }),
};
