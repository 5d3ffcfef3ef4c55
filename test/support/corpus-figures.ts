import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { laterKinds } from "../../src/detect/order/kind-order.ts";
import { corpus } from "./corpus.ts";

export interface Figures {
  totals: Record<"charts" | "kinds" | "pairs", number>;
  /** Where the labels say otherwise. Each starts with the chart's name. */
  faults: Record<"operators" | "watch" | "missed" | "foreign" | "unordered" | "reversed", string[]>;
}

const among = (patterns: string[], resource: string): boolean =>
  patterns.some((pattern) => pattern === resource || pattern === resource.replace(/^[^.]+/, "*"));

/** Holds detection against the labels of whatever charts the corpus's folder has. */
export function measure(catalog: boolean): Figures {
  const faults: Figures["faults"] = { operators: [], watch: [], missed: [], foreign: [], unordered: [], reversed: [] };
  const totals = { charts: 0, kinds: 0, pairs: 0 };
  for (const { name, labels, text } of corpus()) {
    const { operators = [], managed: wanted = [], foreign = [], debatable = [], before = [] } = labels;
    const { inventory } = inspectRendered(text, name, {}, { catalog });
    const note = (fault: keyof Figures["faults"], found: unknown[]): void => {
      faults[fault].push(...found.map((one) => `${name}: ${Array.isArray(one) ? one.join(" before ") : one}`));
    };
    const scored = (resource: string): boolean => !among(debatable, resource);
    const managed = inventory.kinds.filter(({ role }) => role === "managed").map(({ resource }) => resource);
    const later = laterKinds(inventory);
    const found = String(inventory.operators.map((operator) => `${operator.kind}/${operator.name}`).sort());
    note("operators", found === String(operators.toSorted()) ? [] : [found || "none"]);
    note("watch", inventory.operators.some(({ watch }) => watch !== labels.watch) ? [`not ${labels.watch}`] : []);
    note(
      "missed",
      wanted.filter((resource) => scored(resource) && !managed.includes(resource)),
    );
    note(
      "foreign",
      managed.filter((resource) => scored(resource) && among(foreign, resource)),
    );
    note(
      "unordered",
      before.filter(([first, then]) => !later.get(first)?.includes(then)),
    );
    note(
      "reversed",
      before.filter(([first, then]) => later.get(then)?.includes(first)),
    );
    totals.charts += 1;
    totals.kinds += wanted.filter(scored).length;
    totals.pairs += before.length;
  }
  return { totals, faults };
}

/** The figures on one line, and then each fault. */
export function describeFigures({ totals, faults }: Figures): string {
  const of = (fault: string[], total: number): string => `${total - fault.length}/${total}`;
  const figures = [
    `operators ${of(faults.operators, totals.charts)}`,
    `reach ${of(faults.watch, totals.charts)}`,
    `kinds ${of(faults.missed, totals.kinds)}`,
    `foreign as managed ${faults.foreign.length}`,
    `pairs ${of(faults.unordered, totals.pairs)}`,
    `reversed ${faults.reversed.length}`,
  ];
  const details = Object.entries(faults).flatMap(([fault, found]) => found.map((one) => `  ${fault}, ${one}`));
  return [figures.join(", "), ...details].join("\n");
}
