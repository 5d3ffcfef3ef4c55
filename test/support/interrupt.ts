import { join } from "node:path";
import { kubeconfig } from "./cluster.ts";
import { helmBinary, ok, root, run, scratch, write } from "./tools.ts";

/** The environment in which the plugin is killed just before or after its `nth` call of `helm uninstall`. */
export async function killedAtHelm(major, moment, nth = 1) {
  const kill = `case "$1" in uninstall) echo >>"$0.calls"; [ $(wc -l <"$0.calls") = ${nth} ] && kill -9 $PPID && exit;; esac`;
  const script = moment === "before" ? `${kill}; exec "$REAL" "$@"` : `"$REAL" "$@"; code=$?; ${kill}; exit $code`;
  const helm = join(write(scratch(), { helm: `#!/bin/sh\n${script}\n` }), "helm");
  await ok(run("chmod", ["+x", helm]));
  return { KUBECONFIG: kubeconfig, HELM_BIN: helm, REAL: helmBinary(major) };
}

/** Runs the plugin on a terminal, and gives every question this answer. */
export function onTerminal({ major, folder, ns }, words, answer) {
  const env = {
    KUBECONFIG: kubeconfig,
    HELM_BIN: helmBinary(major),
    NO_COLOR: "1",
    TERM: "xterm",
    PLUGIN: join(root, "bin/finalizer-guard.cjs"),
  };
  const running = run("script", ["-qec", `node "$PLUGIN" ${words.join(" ")} -n ${ns}`, "/dev/null"], {
    env,
    cwd: folder,
    stdin: "pipe",
  });
  running.stdout.on("data", (chunk) => String(chunk).includes("[y/N]") && running.stdin.write(`${answer}\n`));
  return running;
}
