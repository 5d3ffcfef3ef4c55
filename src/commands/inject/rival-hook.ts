import { rivalHookIn } from "../../detect/delete-hooks.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";

export function requireNoRival(inventory: Inventory): void {
  const rival = rivalHookIn(inventory);
  if (!rival) return;
  throw new Failure(
    `the chart's own hook, ${displayName(nameOf(rival.manifest))}, already ${rival.purpose === "drains" ? "deletes custom resources at" : "checks for custom resources at"} uninstall, and the guard would run ahead of its checks`,
    "Keep that hook, or remove it, or add the guard anyway with --force.",
    exitCodes.refused,
  );
}
