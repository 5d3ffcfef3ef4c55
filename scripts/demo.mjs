import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "./packages.mjs";
import { prepareRun } from "./prepare-run.mjs";

const env = await prepareRun({ dev: false });
const folder = mkdtempSync(join(tmpdir(), "finalizer-guard-demo-"));
const options = { cwd: folder, encoding: "utf8", env: { ...env, HELM_BIN: env.HELM4 } };

try {
  cpSync(join(root, "examples", "strimzi-like"), join(folder, "chart"), { recursive: true });
  console.log("$ helm finalizer-guard inject ./chart    # a copy of examples/strimzi-like\n");
  console.log(execFileSync(process.execPath, [join(root, "bin", "finalizer-guard.cjs"), "inject", "./chart"], options));

  console.log("$ helm template demo ./chart             # the hook and its plan\n");
  const hook = execFileSync(env.HELM4, ["template", "demo", "./chart"], options)
    .split(/^---\n/m)
    .filter((document) => document.includes("/finalizer-guard/"));
  console.log(
    hook.join("---\n").replace(/(engine\.mjs: \|\n)(( {4}.*)?\n)+/, "$1    // the engine is left out here\n"),
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
