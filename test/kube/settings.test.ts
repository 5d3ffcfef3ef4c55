import { join } from "node:path";
import { expect, test } from "vitest";
import { takeHelmFlags } from "../../src/cli/flags/helm-flags.ts";
import { parseDuration } from "../../src/cli/flags/shared-flags.ts";
import { clusterSettings } from "../../src/kube/connection/kubeconfig.ts";
import { proxyFor } from "../../src/kube/connection/proxy.ts";
import { scratch, write } from "../support/tools.ts";

test.for([
  ["https://api.corp.test", "", true],
  ["https://api.corp.test", "other.test, corp.test", false],
  ["https://api.corp.test", ".corp.test", false],
  ["https://api.corp.test", "orp.test", true],
  ["https://api.corp.test:6443", "api.corp.test:443", true],
  ["https://192.0.2.7:6443", "192.0.2.0/24", false],
  ["https://192.0.2.7:6443", "198.51.100.0/24", true],
  ["https://[2001:db8::1]", "2001:db8::/32", false],
  ["https://127.0.0.1:6443", "", false],
  ["https://api.corp.test", "*", false],
  ["http://api.corp.test", "", false],
])("%s with NO_PROXY=%s", ([server, NO_PROXY, proxied]) => {
  expect(proxyFor(server, { https_proxy: "proxy.test:3128", NO_PROXY })).toBe(
    proxied ? "http://proxy.test:3128" : undefined,
  );
});

test("with no configuration there is no cluster, not a local one", () => {
  expect(() => clusterSettings({ KUBECONFIG: join(scratch(), "missing") })).toThrow(/no cluster is configured/);
});

test("an unknown context is an error, and a broken file is not quoted", () => {
  const folder = write(scratch(), {
    good: "current-context: a\ncontexts: [{name: a}]\n",
    broken: "users:\n- token: hunter2\n  x: [\n",
  });
  expect(() => clusterSettings({ KUBECONFIG: join(folder, "good"), HELM_KUBECONTEXT: "b" })).toThrow(/no context b/);
  expect(() => clusterSettings({ KUBECONFIG: join(folder, "broken") })).toThrow(
    /^(?![\s\S]*hunter2)cannot read the kubeconfig/,
  );
});

test("Helm's flags are taken out wherever they stand", () => {
  expect(
    takeHelmFlags(["--qps", "5", "-nprod", "uninstall", "--debug=true", "--wait", "rel", "--wait=legacy"]),
  ).toEqual({
    args: ["uninstall", "--wait", "rel", "--wait-strategy=legacy"],
    env: { HELM_QPS: "5", HELM_NAMESPACE: "prod", HELM_DEBUG: "true" },
  });
});

test("durations are read as Helm reads them", () => {
  expect(["90s", "1h30m", "1.5m", "500ms"].map(parseDuration)).toEqual([90, 5400, 90, 0.5]);
  for (const text of ["300", "0s", "5 m", "-1s"]) expect(() => parseDuration(text)).toThrow();
});
