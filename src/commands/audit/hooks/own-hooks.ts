import { deleteHooksIn } from "../../../detect/delete-hooks.ts";
import type { Inventory } from "../../../detect/inventory.ts";
import type { Item } from "../../../model/item.ts";
import { nameOf } from "../../../model/kube-object.ts";
import type { HookFault } from "../hook-faults.ts";
import type { Finding, Remarks } from "../prediction.ts";

/**
 * A chart's own hook may delete what would hang, or strip its finalizers. Nobody can tell without running it, so those
 * objects are in doubt and no finding. That does not hold for a hook with a known fault.
 */
export function doubtedByOwnHooks(remarks: Remarks, inventory: Inventory, faults: HookFault[]): Remarks {
  let { findings, unseen } = remarks;
  for (const { manifest, purpose, kinds } of deleteHooksIn(inventory)) {
    const faulty = faults.some(
      ({ hook, stops, cause }) =>
        hook.name === manifest.metadata.name &&
        (stops || (cause.type === "lint" && cause.rule === "hook-does-not-wait")),
    );
    if (faulty || (purpose !== "drains" && purpose !== "strips")) continue;
    const covered = (finding: Finding): Item[] =>
      [hangingIn(finding) ?? []]
        .flat()
        .filter((item) => kinds.length === 0 || kinds.some(({ resource }) => resource === item.resource));
    const items = findings.flatMap(covered);
    findings = findings.filter((finding) => covered(finding).length === 0);
    if (items.length > 0) unseen = [...unseen, { type: "own-hook", hook: nameOf(manifest), items }];
  }
  return { ...remarks, findings, unseen };
}

function hangingIn(finding: Finding): Item | undefined {
  if (finding.type === "stranded") return finding.harm.item;
  // No hook brings back an operator that is missing already.
  return finding.type === "terminating" && ["operator-goes", "unordered"].includes(finding.cause.type)
    ? finding.item
    : undefined;
}
