import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Client } from "../../src/kube/client.ts";
import { exchange } from "../../src/kube/connection/transport.ts";
import { scan } from "../../src/kube/scan.ts";
import { allKinds } from "../../src/kube/served-kinds.ts";

// Time is simulated, so that a silence costs the test nothing and a busy machine cannot change the result.
vi.mock("../../src/kube/connection/transport.ts");
vi.mock("node:timers/promises", () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const resources = Array.from({ length: 60 }, (_, index) => ({ name: `k${index}`, namespaced: true, verbs: ["list"] }));
const documents = {
  "/apis": { groups: [{ versions: [{ groupVersion: "far.io/v1" }] }] },
  "/api/v1": { resources: resources.slice(0, 12) },
  "/apis/far.io/v1": { resources },
};

/** Looks at every kind. `fault` is given a path and how often it was asked, and may give a delay or a status. */
async function lookAround(fault) {
  const asked = new Map();
  vi.mocked(exchange).mockImplementation(async (_, { path: full, timeoutMs }) => {
    const [path] = full.split("?");
    asked.set(path, (asked.get(path) ?? 0) + 1);
    const { delayMs = 1, status = 200 } = fault(path, asked.get(path)) || {};
    await new Promise((resolve) => setTimeout(resolve, Math.min(delayMs, timeoutMs)));
    if (delayMs > timeoutMs) throw new Error("no answer");
    return {
      status,
      headers: {},
      text: JSON.stringify(documents[path] ?? { kind: "List", items: [{ metadata: {} }] }),
    };
  });
  const client = new Client({ server: "", authorize: async () => ({ headers: {} }) });
  const started = Date.now();
  const looking = allKinds(client).then(async ({ kinds, readFailures }) => {
    const scanned = await scan(client, kinds, "ns", () => true);
    const unseen = readFailures.length + scanned.readFailures.length;
    return { found: scanned.found.length, unseen, seconds: (Date.now() - started) / 1000, asked };
  });
  await vi.runAllTimersAsync();
  return looking;
}

const silence = { delayMs: Number.POSITIVE_INFINITY };

test.for([
  ["silence", (time) => time === 1 && silence],
  ["answers that always take 8 s", () => ({ delayMs: 8000 })],
  ["a 429 and then silence", (time) => [{ status: 429 }, silence][time - 1]],
  ["an expired token", (time) => time === 1 && { status: 401 }],
])("after %s it asks again, in discovery and in lists", async ([, fault]) => {
  expect(await lookAround((path, time) => path !== "/apis" && fault(time))).toMatchObject({ found: 72, unseen: 0 });
});

test("a refusal is not asked again", async () => {
  const { unseen, asked } = await lookAround((path) => path === "/apis/far.io/v1" && { status: 403 });
  expect([unseen, asked.get("/apis/far.io/v1")]).toEqual([1, 1]);
});

test.for([
  ["answers 503", (path) => path.includes("far.io") && { status: 503 }, 1, 1],
  ["is silent", (path) => path.includes("far.io") && silence, 1, 16],
  ["names 60 kinds and lists none", (path) => path.includes("far.io/v1/") && silence, 60, 31],
])("an APIService that %s is reported, and soon", async ([, fault, unseen, mostSeconds]) => {
  const result = await lookAround(fault);
  expect(result).toMatchObject({ found: 12, unseen });
  expect(result.seconds).toBeLessThan(mostSeconds);
});

test("silent kinds do not hide the others of an API that answers", async () => {
  expect(await lookAround((path) => /far.io.*\/k[1-4]\d$/.test(path) && silence)).toMatchObject({ found: 32 });
});
