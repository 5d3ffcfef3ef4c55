import { expect, test } from "vitest";
import { joinRuns } from "../../../src/commands/lint/ci-values.ts";

const finding = (rule, name, says = "is wrong") => ({
  rule,
  severity: "error",
  message: `Job ${name} ${says}`,
  object: `Job/${name}`,
  file: "templates/jobs.yaml",
  line: 2,
});
const error = { message: "it does not render", remedy: "Mend it." };
const joined = (defaults, ...others) =>
  joinRuns(
    [defaults, ...others].map((run, index) => ({
      ...(index > 0 && { values: `ci/${index}-values.yaml` }),
      ...(Array.isArray(run) ? { findings: run } : { findings: [], error: run }),
    })),
  );
const brief = ({ findings }) => findings.map(({ message, values = [] }) => [message, ...values].join(" "));
const [a, b] = [finding("hook-invalid", "a"), finding("hook-invalid", "b")];

test("a finding is told once, with the files that it needs", () => {
  expect(brief(joined([a], [a, b], [], [b]))).toEqual([
    "Job a is wrong",
    "Job b is wrong ci/1-values.yaml ci/3-values.yaml",
  ]);
});

test("a renamed object is the same one, and another fault of it is not", () => {
  expect(brief(joined([a], [b]))).toEqual(["Job a is wrong"]);
  expect(brief(joined([a], [finding("hook-invalid", "a", "is worse")]))).toHaveLength(2);
  expect(
    brief(joined([finding("unguarded-operator", "a")], [finding("unguarded-operator", "a", "holds more")])),
  ).toHaveLength(1);
});

test("a file may switch the guard off, and the defaults may not", () => {
  const off = finding("guard-off", "a");
  expect([brief(joined([], [off])), brief(joined([off], []))]).toEqual([[], ["Job a is wrong"]]);
});

test("where the defaults have no operator, the guard is judged by the file that has both", () => {
  const runs = [
    { hasGuard: true, findings: [finding("guard-stale", "a", "has no operator")] },
    { values: "off", inventory: { operators: [{}] }, findings: [finding("guard-off", "a")] },
    { values: "on", inventory: { operators: [{}] }, hasGuard: true, findings: [finding("guard-stale", "a", "is old")] },
  ];
  expect(brief(joinRuns(runs))).toEqual(["Job a is old on"]);
});

test("a file that does not render is named, and hides no finding", () => {
  expect(joined([a], error, [a, b])).toMatchObject({
    findings: [a, b],
    error: { message: "with ci/1-values.yaml, it does not render" },
  });
});

test("the defaults need not render if a file does", () => {
  expect(joined(error, [a])).toEqual({ findings: [{ ...a, values: ["ci/1-values.yaml"] }] });
  expect(joined(error, error)).toEqual({ findings: [], error });
});
