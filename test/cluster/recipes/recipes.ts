import { cpSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { deployers } from "../../../scripts/deployer-tools.mjs";
import { kubectl, until } from "../../support/cluster.ts";
import { fakeApi } from "../../support/fake-api/server.ts";
import { scenario } from "../../support/scenario.ts";
import { helmBinary, ok, read, root, run, scratch, write } from "../../support/tools.ts";

/** The code blocks under a heading of the manual. */
export function recipe(heading) {
  const section = read(root, "docs/integrations.md")
    .split(/^#{2,} /m)
    .find((text) => text.startsWith(`${heading}\n`));
  return [...section.matchAll(/```\w+\n([\s\S]*?)```/g)].map(([, block]) => block);
}

/**
 * A user's folder with an unguarded `chart`, and a shell there. Of its two contexts `staging` is the cluster, and the
 * current one, `production`, leads to a server that notes every request.
 */
export async function project(t, major) {
  const s = await scenario(t, "kiali-like", { major, guard: false });
  const production = await fakeApi();
  t.onTestFinished(production.close);
  const real = JSON.parse((await ok(kubectl(["config", "view", "--flatten", "--minify", "-o", "json"]))).stdout);
  const contexts = {
    staging: { ...real.contexts[0].context, namespace: s.ns },
    production: { cluster: "production", user: "nobody" },
  };
  const home = scratch();
  const kubeconfig = (current) => {
    const text = JSON.stringify({
      ...real,
      "current-context": current,
      clusters: [...real.clusters, { name: "production", cluster: { server: production.connection.server } }],
      users: [...real.users, { name: "nobody", user: {} }],
      contexts: Object.entries(contexts).map(([name, context]) => ({ name, context })),
    });
    return join(write(home, { [current]: text }), current);
  };
  cpSync(s.chart, join(s.folder, "chart"), { recursive: true });
  symlinkSync(helmBinary(major), join(home, "helm"));
  const shell = {
    HOME: home,
    PATH: [join(home, ".local/bin"), home, dirname(deployers.helmfile), process.env.PATH].join(delimiter),
    KUBECONFIG: kubeconfig("production"),
    TF_CLI_CONFIG_FILE: "/dev/null",
  };
  return {
    s,
    production,
    /** Writes one with that context as the current one, and gives its path. */
    kubeconfig,
    sh: (script, env) => run("sh", ["-ec", script], { cwd: s.folder, env: { ...shell, ...env } }),
    /** The manual's namespace becomes the scenario's. */
    save: (file, text) => write(s.folder, { [file]: text.replace(/(namespace(?::| =) "?)demo/g, `$1${s.ns}`) }),
    /** Makes the finalizer outlast an operator that is deleted with its object, so that only a drain ends clean. */
    async settled() {
      await s.finalizersOn();
      await s.patch("consoles", "main", { spec: { cleanupSeconds: 1 } });
      await until("the Console has its ClusterRole", async () => (await s.outside()).includes("main"));
    },
    /** `roles` are what the finalizers have yet to remove. */
    state: async (release = "demo") => ({
      release: await s.status(release),
      objects: await s.objects(),
      roles: await s.outside(),
    }),
  };
}

export const installed = { release: "deployed", objects: ["consoles/main"], roles: ["main"] };
export const gone = { release: undefined, objects: [], roles: [] };
