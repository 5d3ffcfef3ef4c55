import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

export const hookDoesNotWait: LintRule = {
  id: "hook-does-not-wait",
  severity: "error",
  summary:
    "A hand-written hook deletes custom resources and ends at once, so Helm removes the operator while the finalizers still run.",
  remedy: "Drop --wait=false, or follow it with kubectl wait --for=delete.",
  check: eachHook(
    ({ purpose, script }) =>
      purpose === "drains" &&
      /--wait=false/.test(script) &&
      !/--for[= ]["']?delete|\b(while|until)\b/.test(script) &&
      "deletes with --wait=false and never waits",
  ),
};
