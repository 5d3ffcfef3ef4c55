import { groupBy } from "../../collections.ts";
import { domainOf } from "../../model/finalizer.ts";
import type { Item } from "../../model/item.ts";
import { ranks } from "../../model/order/order.ts";
import { meansBuiltIn, meansKind, type Reference } from "../../model/order/references.ts";
import { selects } from "../../model/selector.ts";

/** `certain` names the target's kind, `likely` is shaped like a reference, `faint` is a string that fits. */
export type Certainty = "certain" | "likely" | "faint";

export interface Link {
  from: Item;
  to: Item[];
  certainty: Certainty;
  /** How well it tells the order: one of `ranks`. */
  rank: number;
}

/** Resolves what live objects name or select. Each link's targets are of one kind. */
export function linksOf(items: Item[]): Link[] {
  const byName = groupBy(items, ({ name }) => name);
  const resolved = new Map<string, Omit<Link, "from">[]>();
  return items.flatMap((from) =>
    from.references.flatMap((reference) => {
      const candidates = reference.selector ? items : byName.get(reference.name ?? "");
      if (!candidates) return [];
      // Thousands of objects share one selector; resolving it once keeps this linear.
      const key = JSON.stringify([from.resource, from.namespace, reference]);
      const targets = resolved.get(key) ?? resolve(from, reference, candidates);
      resolved.set(key, targets);
      return targets.map((target) => ({ from, ...target }));
    }),
  );
}

function resolve(from: Item, reference: Reference, candidates: Item[]): Omit<Link, "from">[] {
  const { selector, namespace } = reference;
  const matching = candidates.filter(
    (item) =>
      (!selector || selects(selector, item.labels)) && (!namespace || !item.namespace || item.namespace === namespace),
  );
  const found = [...groupBy(matching, ({ resource }) => resource)].flatMap(([resource, ofKind]) => {
    const certainty = weigh(reference, ofKind[0]?.kind ?? "");
    // A guess needs more to stand on: two different kinds of one project.
    const kindred = resource !== from.resource && domainOf(resource) === domainOf(from.resource);
    if (!certainty || (certainty !== "certain" && !kindred)) return [];
    // A name means the neighbour of that name. Only without one can it mean an object further away.
    const near = ofKind.filter((item) => !item.namespace || !from.namespace || item.namespace === from.namespace);
    const to = near.length > 0 || certainty === "faint" ? near : ofKind;
    return to.length > 0 ? [{ to, certainty, rank: rankOf(reference, certainty) }] : [];
  });
  const certain = found.filter(({ certainty }) => certainty === "certain");
  return certain.length > 0 ? certain : found;
}

/**
 * Labels are mostly there to be selected, and their values equal names by habit, so they yield to references and
 * selectors. Only one for a parent, such as `strimzi.io/cluster`, beats a selector that may as well be for pods.
 */
function rankOf({ label, explicit, selector }: Reference, certainty: Certainty): number {
  if (certainty === "faint") return selector ? ranks.selector : ranks.faint;
  if (!label) return ranks[certainty];
  if (!label.includes("/")) return ranks.faint;
  return explicit ? ranks.parentLabel : ranks.label;
}

function weigh({ noun, kind, explicit }: Reference, targetKind: string): Certainty | undefined {
  if (kind) return kind === targetKind ? "certain" : undefined;
  if (meansKind(noun, targetKind)) return "certain";
  if (meansBuiltIn(noun)) return undefined;
  return explicit ? "likely" : "faint";
}
