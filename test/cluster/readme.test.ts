import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, test } from "vitest";
import { kubeconfig } from "../support/cluster.ts";
import { scenario } from "../support/scenario.ts";
import { helmBinary, helmHome, helms, ok, read, root, run, scratch, write } from "../support/tools.ts";

const lines = [...read(root, "README.md").matchAll(/```sh\n([\s\S]*?)```/g)].flatMap(([, block]) =>
  block.trim().split("\n"),
);

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("the README's commands run, and release names are completed", async (t) => {
    const s = await scenario(t, "grafana-like", { major, guard: false });
    // A stand-in for the clone, whose example has an API group of its own.
    const cwd = write(scratch(), { "examples/.keep": "" });
    await ok(run("cp", ["-r", s.chart, join(cwd, "examples/grafana-like")]));
    const path = scratch();
    symlinkSync(helmBinary(major), join(path, "helm"));
    const env = {
      ...helmHome(),
      KUBECONFIG: kubeconfig,
      HELM_NAMESPACE: s.ns,
      PATH: path + delimiter + process.env.PATH,
    };

    // `npm test` is what is running.
    for (const line of lines.filter((text) => !text.startsWith("npm test"))) {
      const { exitCode, all } = await run("sh", ["-c", line], {
        env,
        cwd: /^(npm|helm plugin)/.test(line) ? root : cwd,
      });
      t.expect(exitCode, `${line}\n${all}`).toBe(Number(/# exit (\d)/.exec(line)?.[1] ?? 0));
      if (!/^helm (finalizer-guard )?install/.test(line)) continue;
      await s.finalizersOn();
      t.expect((await ok(run("helm", ["__complete", "finalizer-guard", "uninstall", ""], { env }))).stdout).toMatch(
        /^demo\n:4/,
      );
    }
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });
});
