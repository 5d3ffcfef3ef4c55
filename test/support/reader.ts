import { randomInt } from "node:crypto";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";
import { cleanUp } from "./clean-up.ts";
import { clusterRoles, crds, kubectl, list, until } from "./cluster.ts";
import { shapes } from "./scenario.ts";
import { edit, example, helmBinary, ok, run, scratch, write } from "./tools.ts";

export interface Reader {
  /** Runs a line of a guide, and gives what a terminal would show, in the guide's names. */
  type(command: string): Promise<{ exitCode: number; output: string }>;
  /** The custom resources and ClusterRoles that the examples have left. */
  remains(): Promise<string[]>;
}

const guidesNamespace = "sandbox";
const guidesContext = "kind-kind";

/** As long as the name and with its beginning, so that tables keep their widths and lists their order. */
function standIn(name: string, changed: number): string {
  return name.slice(0, -changed) + Array.from({ length: changed }, () => randomInt(36).toString(36)).join("");
}

/** A home folder with Helm, and with the test cluster as the only context of its default kubeconfig. */
async function homeFolder(major: number, namespace: string): Promise<string> {
  const real = JSON.parse((await ok(kubectl(["config", "view", "--flatten", "--minify", "-o", "json"]))).stdout);
  const contexts = [{ name: guidesContext, context: { ...real.contexts[0].context, namespace } }];
  const config = JSON.stringify({ ...real, contexts, "current-context": guidesContext });
  const home = write(scratch(), { ".kube/config": config });
  symlinkSync(helmBinary(major), join(home, "helm"));
  return home;
}

/**
 * Someone who follows a guide in a clone. The examples that it names, and so their API groups, and its namespace get
 * names of their own, so that tests can run side by side.
 */
export async function reader({ onTestFinished }: TestContext, page: string, major: number): Promise<Reader> {
  const namespace = standIn(guidesNamespace, 6);
  const examples = Object.keys(shapes).flatMap((which) => (page.includes(which) ? [[which, standIn(which, 4)]] : []));
  const names = [...examples, [guidesNamespace, namespace]];
  onTestFinished(async () => {
    for (const [, name] of names) await cleanUp(name, name === namespace ? [namespace] : []);
  });
  const cwd = scratch();
  // verify knows an operator's objects by its field manager too, so that must not be the other tests' operators'.
  for (const [which, name] of examples)
    edit(example(which, name, join(cwd, "examples", name)), "files/controller.mjs", (text) =>
      text.replace("example-operator", name),
    );
  const home = await homeFolder(major, namespace);
  const env = { HOME: home, KUBECONFIG: undefined, NO_COLOR: "1", PATH: home + delimiter + process.env.PATH };

  const isOurs = (text: string): boolean => names.some(([, name]) => text.includes(name));
  const listed = async (resources: string[]) => (await Promise.all(resources.map((kind) => list(kind)))).flat();
  const finalized = examples.map(([which, name]) => `${shapes[which].finalized}.${name}.example.com`);

  return {
    async type(command) {
      if (/\s(-A|--all-namespaces)\b/.test(command))
        throw new Error(`This would reach other tests' objects: ${command}`);
      const typed = names.reduce((text, [written, name]) => text.replaceAll(written, name), command);
      // One pipe keeps stdout and stderr in their order.
      const shell = () => run("bash", ["-o", "pipefail", "-c", `exec 2>&1; ${typed}`], { cwd, env });
      let result = await shell();
      // Helm may look for a chart's kinds a moment before discovery lists them.
      if (result.stdout.includes("ensure CRDs are installed first")) result = await shell();
      // A person takes longer to type the next command than an operator to do this.
      if (result.exitCode === 0 && / (install|upgrade) /.test(command))
        await until("the operator has set its finalizers", async () =>
          (await listed(finalized)).every(({ metadata }) => metadata.finalizers),
        );
      const output = names.reduce((text, [written, name]) => text.replaceAll(name, written), result.stdout);
      return { exitCode: result.exitCode, output };
    },
    async remains() {
      const kinds = (await list(crds)).map(({ metadata }) => metadata.name).filter(isOurs);
      const roles = (await list(clusterRoles)).filter(({ metadata }) => isOurs(JSON.stringify(metadata)));
      return [...(await listed(kinds)), ...roles].map(({ metadata }) => metadata.name);
    },
  };
}
