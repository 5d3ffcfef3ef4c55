import { plainOutcome } from "./oracle.mjs";

/** As JSON that `--replay` reads, with one step on each line. */
export function printHistory({ steps, ...head }) {
  const lines = steps.map((step) => `  ${JSON.stringify(step)}`);
  return `${JSON.stringify(head).slice(0, -1)},"steps":[\n${lines.join(",\n")}\n]}`;
}

const indent = (text) => text.trim().replace(/^/gm, "    ");

export function printFailure({ history, plays, violations }) {
  const { guarded } = plays ?? {};
  return [
    `Seed ${history.seed}:`,
    ...violations.map(({ rule, names }) => `  ${rule}: ${names.join(", ")}`),
    indent(printHistory(history)),
    ...(guarded?.log ?? []).flatMap(({ done, error = "skipped" }, index) =>
      done ? [] : `  Step ${index + 1}: ${error.trim().split("\n").at(-1)}`,
    ),
    ...(guarded ? [`  The ${guarded.by} ended in: ${guarded.ending}`, indent(guarded.output)] : []),
  ].join("\n");
}

/** Why the guard refused, in the client's words, without the names that differ between histories. */
export function causeOf({ by, report }) {
  const harms = (report?.harms ?? []).filter(({ blocks }) => blocks);
  const causes = harms.map(({ type, reason }) => `${type}: ${reason.replace(/\b([a-z]+)-\d+\b/g, "$1-N")}`);
  if (causes.length > 0) return [...new Set(causes)].sort().join(" + ");
  return by === "hook" ? `the hook refused; the client's dry run said ${report?.status}` : `${report?.status}`;
}

const outcomes = {
  clean: "ended clean",
  stranded: "only left a finalizer with no operator",
  destroyed: "destroyed what is kept or not the release's to delete",
  hung: "left something terminating",
  failed: "failed too",
};

function tally(entries) {
  const seeds = new Map();
  for (const [label, { history }] of entries) seeds.set(label, [...(seeds.get(label) ?? []), history.seed]);
  return [...seeds]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([label, list]) => `    ${list.length} ${label} (seeds ${list.sort((a, b) => a - b).join(", ")})`);
}

export function summarize(results) {
  const ended = (...endings) => results.filter(({ plays }) => endings.includes(plays?.guarded.ending));
  const failures = results.filter(({ violations }) => violations.length > 0);
  const saved = ended("success").filter(({ plays }) => plainOutcome(plays) !== "clean");
  return [
    `Histories: ${results.length}`,
    `Successes: ${ended("success").length}, of which plain Helm did not end clean in ${saved.length}`,
    `Refusals: ${ended("refusal").length}`,
    ...Object.entries(outcomes).flatMap(([outcome, words]) => {
      const refusals = ended("refusal").filter(({ plays }) => plainOutcome(plays) === outcome);
      const causes = tally(refusals.map((result) => [causeOf(result.plays.guarded), result]));
      return [`  where plain Helm ${words}: ${refusals.length}`, ...(outcome === "hung" ? [] : causes)];
    }),
    `Stuck, failed or not played: ${ended("stuck", "error", undefined).length}`,
    `Histories with a violation: ${failures.length}`,
    ...tally(failures.flatMap((result) => result.violations.map(({ rule }) => [rule, result]))),
  ].join("\n");
}
