import type { Installation } from "../../commands/install/install.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { inWords } from "../../text.ts";

/** One line on what Helm gets. */
export function describeGuarding({ guarding, switchedOff }: Installation, chart: string): string[] {
  const shown = chart.replace(/\/\/[^/]*@/, "//");
  const asItIs = (reason: string): string[] => [`finalizer-guard: ${shown} ${reason}, and goes to Helm as it is.`];
  if (!guarding) return [];
  if (switchedOff)
    return [`warning: with these values the guard of ${shown} renders no hook, so a plain uninstall can hang.`];
  switch (guarding.type) {
    case "guarded": {
      const { inventory, scope } = guarding;
      const kinds = kindsToDrain(inventory).filter(({ excluded }) => !excluded);
      const drained = inWords((kinds.length > 0 ? kinds : inventory.carriers).map(({ resource }) => resource));
      return [`finalizer-guard: Helm gets a guarded copy of ${shown}, with scope ${scope}, for ${drained}.`];
    }
    case "current":
      return asItIs("has a current guard");
    case "needless":
      return asItIs("needs no guard with these values");
    case "edited":
      return asItIs("has a guard that was edited by hand");
    case "newer":
      return asItIs("has a guard from a later version of this plugin");
    case "own-hook":
      return asItIs(`has an uninstall hook of its own, ${displayName(nameOf(guarding.hook))}`);
  }
}
