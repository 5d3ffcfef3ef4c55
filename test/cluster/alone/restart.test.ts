import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { kubeconfig, until } from "../../support/cluster.ts";
import { crowdedRelease, spared } from "../../support/crowd.ts";
import { ok, root, run } from "../../support/tools.ts";

const lab = dirname(kubeconfig);

test.skipIf(!existsSync(join(lab, "apiserver.pid")))("the lab's API server is killed in mid-drain", async (t) => {
  const s = await crowdedRelease(t, 5, { cleanupSeconds: 3 });
  const draining = s.plugin(["drain", "rel"]);
  await until("the drain is under way", async () => (await s.objects()).some((name) => name.endsWith("!")));
  await ok(run("bash", [join(root, "test/lab/lab"), "restart-apiserver"], { env: { LAB_DIR: lab } }));
  expect((await ok(draining)).stderr).toContain("retrying");
  expect([await s.objects(), await s.outside()]).toEqual([spared, ["kept"]]);
});
