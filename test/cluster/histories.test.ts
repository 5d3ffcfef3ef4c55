import { afterAll, test } from "vitest";
import { historyOf } from "../histories/generator.mjs";
import { Programs } from "../histories/programs.mjs";
import { printFailure } from "../histories/report.mjs";
import { shortened, trial } from "../histories/trial.mjs";

const programs = new Programs();
afterAll(() => programs.remove());

// None of these waits for the garbage collector. A guard that always refused would satisfy the oracle, hence `ending`.
test.concurrent.for([
  { seed: 28, major: 3, by: "hook", ending: "success" },
  { seed: 49, major: 4, by: "hook", ending: "success" },
  { seed: 18, major: 3, by: "client", ending: "refusal" },
  { seed: 15, major: 4, by: "client", ending: "success" },
])("history $seed: Helm $major, $by, $ending", async ({ seed, major, by, ending }, { expect }) => {
  const result = await trial(programs, historyOf(seed));
  if (result.violations.length > 0) expect.fail(printFailure(await shortened(programs, result, 3)));
  expect(result, printFailure(result)).toMatchObject({ history: { major }, plays: { guarded: { by, ending } } });
});
