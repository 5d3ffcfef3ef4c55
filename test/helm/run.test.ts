import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test, vi } from "vitest";
import { helm } from "../../src/helm/run.ts";
import { helmBinary, helmHome, helms, scratch, write } from "../support/tools.ts";

test.for(helms)("Helm %i is ended at the deadline when its cluster falls silent", async (major, t) => {
  // Helm has a timeout of its own only for this first question.
  const server = createServer(({ url }, response) => url.startsWith("/version") && response.end("{}"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.onTestFinished(() => server.close().closeAllConnections());
  const kubeconfig = join(write(scratch(), { config: "apiVersion: v1\nkind: Config\n" }), "config");
  for (const [name, value] of Object.entries({ ...helmHome(), HELM_BIN: helmBinary(major), KUBECONFIG: kubeconfig }))
    vi.stubEnv(name, value);

  const args = ["list", `--kubeconfig=${kubeconfig}`, `--kube-apiserver=http://127.0.0.1:${server.address().port}`];
  await t.expect(helm(args, "", { timeoutSeconds: 2 })).rejects.toThrow("`helm list` did not end within 2s");
});
