import { expect, test } from "vitest";
import { historyOf } from "./generator.mjs";

const histories = Array.from({ length: 200 }, (_, index) => historyOf(index + 1));
const steps = histories.flatMap(({ steps }) => steps);

test("a seed always gives the same history, and another seed another", () => {
  expect(historyOf(1)).toEqual(histories[0]);
  expect(new Set(histories.map(({ steps }) => JSON.stringify(steps))).size).toBe(200);
});

test.for([
  { do: "install", release: "main", chart: "folder" },
  { do: "install", release: "former" },
  { do: "install", release: "second", set: { replicas: 0 } },
  { do: "install", release: "tenant", add: expect.arrayContaining([expect.objectContaining({ hook: true })]) },
  { do: "install", release: "heir", set: { crds: true } },
  { do: "install", release: "heir", inherit: true },
  { do: "upgrade", chart: "templated", take: true },
  { do: "upgrade", chart: "bare" },
  { do: "upgrade", set: { name: expect.any(String) } },
  { do: "upgrade", guard: { enabled: false } },
  { do: "upgrade", fail: "pre-upgrade" },
  { do: "upgrade", fail: "apply" },
  { do: "rollback", back: 1 },
  { do: "keep", names: ["vats", "taps"] },
  { do: "make", object: { kind: "PersistentVolumeClaim", keep: true }, owners: [{ controller: false }] },
  { do: "make", object: { namespace: "made" } },
])("200 histories have a step like %j", (like) => {
  const matches = (step) => {
    try {
      expect(step).toMatchObject(like);
      return true;
    } catch {
      return false;
    }
  };
  expect(steps.some(matches)).toBe(true);
});
