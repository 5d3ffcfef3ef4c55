import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { config } from "./cluster.ts";
import { helmBinary, run, scratch, write } from "./tools.ts";

/**
 * The first command in a text, or in a list of lines, that has this text or matches this pattern. A command starts a
 * line, or follows a colon, and ends with its line.
 */
export function printedCommand(output, pattern) {
  const text = [output].flat().join("\n");
  const commands = [...text.matchAll(/(?:^[\s-]*|: )((?:helm|kubectl) .*)$/gm)].map(([, command]) => command);
  const found = commands.find((command) => (pattern.test ? pattern.test(command) : command.includes(pattern)));
  if (!found) throw new Error(`No command with ${pattern} was printed:\n${text}`);
  return found;
}

/**
 * Pastes a command into a shell that has Helm, the plugin and kubectl, and no kubeconfig: the command has to name it.
 * `yes` is for one that would ask on a terminal.
 */
export function runAsPrinted(command, { major = 4, yes = false, cwd = scratch(), env = {} } = {}) {
  const bin = scratch();
  symlinkSync(helmBinary(major), join(bin, "helm"));
  const path = bin + delimiter + process.env.PATH;
  return run("sh", ["-c", yes ? `${command} --yes` : command], { cwd, env: { PATH: path, ...env } });
}

/** Helm's flags for the test cluster, in a kubeconfig whose current context is one that the cluster refuses. */
export function otherContext() {
  const { cluster, user } = config.getContextObject(config.getCurrentContext());
  const whole = JSON.parse(config.exportConfig());
  const text = JSON.stringify({
    ...whole,
    users: [...whole.users, { name: "stranger", user: { token: "unknown" } }],
    contexts: [
      { name: "wrong", context: { cluster, user: "stranger" } },
      { name: "right", context: { cluster, user } },
    ],
    "current-context": "wrong",
  });
  return ["--kubeconfig", join(write(scratch(), { kubeconfig: text }), "kubeconfig"), "--kube-context", "right"];
}
