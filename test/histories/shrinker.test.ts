import { expect, test, vi } from "vitest";
import { printHistory } from "./report.mjs";
import { shrink } from "./shrinker.mjs";

const history = {
  seed: 7,
  steps: [
    { do: "apply-crds" },
    { do: "install", release: "main", guard: { scope: "cluster", purge: true }, add: [{ name: "a" }, { name: "b" }] },
    { do: "upgrade" },
    { do: "keep", names: ["b"] },
    { do: "rollback", back: 1 },
  ],
};

test("leaves only the steps and details that the failure needs", async () => {
  const fails = async ({ steps }) =>
    ['"keep"', '"purge"', '"name":"b"'].every((it) => JSON.stringify(steps).includes(it));
  expect(await shrink(history, fails, 100)).toEqual({
    seed: 7,
    steps: [
      { do: "install", release: "main", guard: { purge: true }, add: [{ name: "b" }] },
      { do: "keep", names: ["b"] },
    ],
  });
});

test.for([0, 2])("plays no more than %i attempts", async (attempts) => {
  const fails = vi.fn(async () => true);
  expect((await shrink(history, fails, attempts)).steps).toEqual(history.steps.slice(0, 5 - attempts));
  expect(fails).toHaveBeenCalledTimes(attempts);
});

test("a printed history can be read again", () => {
  expect(JSON.parse(printHistory(history))).toEqual(history);
});
