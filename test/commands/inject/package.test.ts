import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "vitest";
import { parse } from "yaml";
import { readArchive } from "../../../src/chart/archive.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { packaged, serve } from "../../support/chart-server.ts";
import { example, helm, helms, ok, plugin, rendered, scratch, snapshot, write } from "../../support/tools.ts";

const name = "kiali-like-0.1.0.tgz";
const config = "scope: release\nrender: {valueFiles: [render.yaml]}\n";

async function guarded(args, major = 4) {
  const cwd = write(scratch(), { "in/guard.yaml": config, "in/render.yaml": "console: s3cret" });
  await ok(
    plugin(["inject", ...args, "--config", "in/guard.yaml", "--package", "out", "--set=image=s3cret"], { major, cwd }),
  );
  return join(cwd, "out", name);
}

describe.concurrent("inject --package", () => {
  test("gives the same bytes for the same chart, wherever, whenever and under either Helm", async (t) => {
    const long = `files/${"long-".repeat(25)}é.txt`;
    const copies = helms.map(() =>
      write(example("kiali-like"), { [long]: "", ".helmignore": "*.env", "prod.env": "s3cret" }),
    );
    utimesSync(join(copies[0], "values.yaml"), 0, 0);
    const before = snapshot(copies[0]);
    const [one, other] = await Promise.all(helms.map((major, index) => guarded([copies[index]], major)));
    t.expect(readFileSync(one).equals(readFileSync(other))).toBe(true);

    const files = readArchive(readFileSync(one), name);
    t.expect([files.has(long), snapshot(copies[0])]).toEqual([true, before]);
    t.expect([...files.values()].join()).not.toMatch(/s3cret|render\.yaml/);
    for (const major of helms)
      t.expect(guardsIn(await rendered(one, [], { major }))[0].plan.policy.scope).toBe("release");
    await ok(plugin(["lint", "--strict", one]));
  });

  test("records its origin without the credentials", async (t) => {
    const host = await serve(await packaged(example("kiali-like")), t);
    const archive = await guarded(["kiali-like", "--repo", `http://me:s3cret@${host}`]);
    t.expect(parse((await ok(helm(3, ["show", "chart", archive]))).stdout)).toMatchObject({
      name: "kiali-like",
      version: "0.1.0",
      annotations: {
        "finalizer-guard/origin-chart": "kiali-like",
        "finalizer-guard/origin-version": "0.1.0",
        "finalizer-guard/origin-reference": `http://${host}/kiali-like`,
        "finalizer-guard/origin-digest": t.expect.stringMatching(/^sha256:[0-9a-f]{64}$/),
      },
    });
  });

  test("never replaces the original, and writes nothing in a dry run", async (t) => {
    const original = await packaged(example("kiali-like"));
    const [folder, empty] = [dirname(original), scratch()];
    const before = snapshot(folder);
    t.expect((await plugin(["inject", original, "--package", folder])).exitCode).toBe(2);
    await ok(plugin(["inject", original, "--package", empty, "--dry-run"]));
    t.expect([snapshot(folder), readdirSync(empty)]).toEqual([before, []]);
  });
});
