import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runHook } from "../../src/hook/run.ts";
import { Client } from "../../src/kube/client.ts";
import { keyOf, ofRelease, planOf, recordOf } from "./decisions.ts";
import { fakeReleaseFor } from "./fake-api/release.ts";
import { scratch, write } from "./tools.ts";

/** The hook of a release with the Topic `own`, on the fake API server. `hook` and `plan` change its plan. */
export async function fakeHook(t, { may, fault, hook, ...plan } = {}) {
  const api = await fakeReleaseFor(t, fault, may);
  const namespace = hook?.namespace ?? "ns";
  const put = (apiVersion, kind, metadata, rest) =>
    api.store.add({ apiVersion, kind, metadata: { namespace, ...metadata }, ...rest });
  put("v1", "Namespace", { name: namespace, namespace: undefined });
  put("batch/v1", "Job", { name: "guard" });
  const start = { name: "guard-start", creationTimestamp: "2026-01-01", ...ofRelease() };
  put("v1", "ConfigMap", start, { data: { since: "install" } });
  api.add("Topic", "own", ofRelease());
  const stored = planOf({
    record: recordOf({ source: "templates", deleted: [keyOf("Topic", "own"), keyOf("Cluster", "main")] }),
    related: ["configmaps"],
    hook: { standDown: "guard-stand-down", start: "guard-start", revision: 2, installing: true, ...hook },
    ...plan,
  });
  return {
    ...api,
    put,
    /** `mounted` are the keys of the stand-down volume. */
    async run({ mounted = {}, ...pod } = {}) {
      const terminationLog = join(scratch(), "termination-log");
      const client = new Client(api.connection, { forbiddenIsFinal: hook?.borrowed });
      const standDownFolder = write(scratch(), mounted);
      const { log, exitCode } = await runHook(client, stored, {
        jobName: "guard",
        standDownFolder,
        terminationLog,
        ...pod,
      });
      return {
        exitCode,
        log: log.join("\n"),
        ways: log.filter((line) => line.startsWith("- ")),
        brief: existsSync(terminationLog) ? readFileSync(terminationLog, "utf8") : undefined,
      };
    },
  };
}
