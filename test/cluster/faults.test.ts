import { describe, test } from "vitest";
import { create, createCrd, list, remove, until } from "../support/cluster.ts";
import { crowdedRelease, spared } from "../support/crowd.ts";
import { faultyProxy } from "../support/faulty-proxy.ts";
import { scenario } from "../support/scenario.ts";
import { ok } from "../support/tools.ts";

const truncate = async ({ response, forward }, honestLength) => {
  const { status, text } = await forward();
  response.writeHead(status, honestLength ? {} : { "content-length": text.length });
  return Boolean(
    honestLength ? response.end(text.slice(0, -9)) : response.write(text.slice(0, -9), () => response.destroy()),
  );
};
const isList = ({ method, path }) => method === "GET" && path.includes("/dashboards?");
const underWay = (s) =>
  until("the drain is under way", async () => (await s.objects()).some((name) => name.endsWith("!")));

/** Each is given the request, and says whether it struck. */
const passing = {
  "500 and 503": (r) => r.number % 4 === 0 && r.refuse(r.number % 8 === 0 ? 500 : 503),
  "410 in the middle of a list": (r, strikes) => strikes < 3 && r.path.includes("continue=") && r.refuse(410),
  "401 after a token change": (r, strikes) =>
    strikes < 1 && r.deletes.length > 9 && r.setToken("second") && r.refuse(401),
  "connections cut before and after the server acts": async (r) =>
    r.number % 5 === 0 && (r.number % 10 === 0 || (await r.forward())) && Boolean(r.response.destroy()),
  "truncated bodies": (r) => r.number % 5 === 0 && truncate(r, r.number % 10 === 0),
  silence: (r, strikes) => strikes < 1 && r.deletes.length > 0 && isList(r),
};

const lasting = {
  "503": (r) => r.refuse(503),
  "403": (r) => r.refuse(403),
  "404": (r) => r.refuse(404),
  "half a body": (r) => truncate(r, true),
  "an empty object": (r) => Boolean(r.response.end("{}")),
  silence: () => true,
};

describe.concurrent("faults between the engine and the API server", () => {
  test.for(Object.keys(passing))("%s: it ends drained, and deletes nothing outside the plan", async (name, t) => {
    const s = await crowdedRelease(t, 55);
    let strikes = 0;
    const proxy = await faultyProxy(t, async (request) => (await passing[name](request, strikes)) && ++strikes > 0);
    await ok(s.plugin(["drain", "rel"], { env: proxy.env }));
    t.expect(strikes).toBeGreaterThan(0);
    t.expect([await s.objects(), await s.outside(), proxy.deletes.at(-1)]).toEqual([spared, ["kept"], "main"]);
    t.expect(proxy.deletes).not.toContain("kept");
  });

  test("429: it waits as long as Retry-After says", async (t) => {
    const s = await crowdedRelease(t, 0);
    const times = [];
    const proxy = await faultyProxy(
      t,
      (r) => isList(r) && times.push(Date.now()) === 1 && r.refuse(429, { "retry-after": "2" }),
    );
    await ok(s.plugin(["drain", "rel"], { env: proxy.env }));
    t.expect(times[1] - times[0]).toBeGreaterThanOrEqual(1990);
    t.expect(await s.objects()).toEqual(spared);
  });

  test("a list that never works is no empty list, before the first delete or after it", async (t) => {
    const s = await crowdedRelease(t, 0);
    const before = await s.objects();
    for (const [name, fault] of Object.entries(lasting)) {
      const proxy = await faultyProxy(t, (r) => isList(r) && fault(r));
      const { exitCode, stderr } = await s.plugin(["uninstall", "rel", "--timeout", "3s"], { env: proxy.env });
      t.expect([exitCode, stderr, proxy.deletes], name).toEqual([
        1,
        t.expect.stringMatching(/^Error: (GET \/|dashboards)/m),
        [],
      ]);
    }
    t.expect(await s.objects()).toEqual(before);

    const proxy = await faultyProxy(t, (r) => r.deletes.length > 0 && isList(r) && r.refuse(503));
    const { exitCode, stdout } = await s.plugin(["uninstall", "rel", "--timeout", "12s"], { env: proxy.env });
    t.expect([exitCode, stdout, await s.status()]).toEqual([
      3,
      t.expect.stringContaining("the last request failed"),
      "deployed",
    ]);
    t.expect(proxy.deletes.sort()).toEqual(["errors", "latency"]);
  });

  test("a 404 on a list hides no kept object from --delete-namespace", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install([...s.shape.bare, "--set", "replicas=0"]);
    const notes = await createCrd(`notes-${s.group}`, "Note");
    await create(notes, {
      metadata: { name: "kept", namespace: s.ns, annotations: { "helm.sh/resource-policy": "keep" } },
    });
    const proxy = await faultyProxy(t, (r) => r.path.includes(`/${s.ns}/notes?`) && r.refuse(404));
    const { exitCode, stderr } = await s.plugin(["uninstall", "rel", "--delete-namespace"], { env: proxy.env });
    t.expect([exitCode, stderr, proxy.deletes]).toEqual([2, t.expect.stringContaining(`could not see ${notes}`), []]);
  });

  test("one answer that never comes does not make --delete-namespace refuse", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install([...s.shape.bare, "--set", "replicas=0"]);
    let asked = 0;
    const proxy = await faultyProxy(t, ({ path }) => path.includes(`/${s.ns}/limitranges?`) && ++asked === 1);
    const { all } = await s.plugin(["uninstall", "rel", "--delete-namespace", "--dry-run"], { env: proxy.env });
    t.expect(asked).toBeGreaterThan(1);
    t.expect(all).not.toContain("limitranges");
  });

  test("the operator restarts in mid-drain", async (t) => {
    const s = await crowdedRelease(t, 5, { cleanupSeconds: 4 });
    const draining = s.plugin(["drain", "rel"]);
    await underWay(s);
    for (const { metadata } of await list("pods", s.ns)) await remove("pods", s.ns, metadata.name);
    await ok(draining);
    t.expect([await s.objects(), await s.outside()]).toEqual([spared, ["kept"]]);
  });

  test("the hook's pod is killed: the uninstall fails with the operator in place, and the next one succeeds", async (t) => {
    const s = await crowdedRelease(t, 5, { guard: [] });
    await s.patch("dashboards", "d0", { spec: { protected: true } });
    const first = s.uninstall();
    await underWay(s);
    for (const { metadata } of await list("pods", s.ns, { labelSelector: "job-name" }))
      await remove("pods", s.ns, metadata.name);
    t.expect((await first).exitCode).toBe(1);
    t.expect(await s.objects()).toContain("servers/main");
    await s.patch("dashboards", "d0", { spec: { protected: false } });
    await ok(s.uninstall());
    t.expect([await s.objects(), await s.outside()]).toEqual([spared, ["kept"]]);
  });
});
