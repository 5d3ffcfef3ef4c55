import { join } from "node:path";
import { shellWord } from "../../../src/text.ts";
import { helmBinary, read, run, scratch, write } from "../tools.ts";

const script = `printf '%s\\n' "$KUBERNETES_EXEC_INFO" >> "$RUNS"
token=token-$(grep -c . "$RUNS")
if [ -n "$ASKS" ]; then printf 'Password: ' >&2; read -r token || exit 3; fi
printf '{\\n\\t"apiVersion": "%s", "kind": "ExecCredential",\\n\\t"status": %s}' "$VERSION" "\${STATUS:-{\\"token\\": \\"$token\\"$MORE\\}}"
`;

/** Its token is what is typed if it `asks`, and otherwise token-1, token-2 and so on. `status` replaces its answer. */
export function credentialPlugin({ version = "v1", asks, status, expires, ...entry } = {}) {
  const folder = write(scratch(), { script, runs: "" });
  const apiVersion = `client.authentication.k8s.io/${version}`;
  const env = {
    RUNS: join(folder, "runs"),
    VERSION: apiVersion,
    ASKS: asks ? "1" : "",
    STATUS: status ? JSON.stringify(status) : "",
    MORE: expires ? `, "expirationTimestamp": "${expires}"` : "",
  };
  return {
    exec: {
      apiVersion,
      command: "sh",
      args: [join(folder, "script")],
      env: Object.entries(env).map(([name, value]) => ({ name, value })),
      ...entry,
    },
    /** KUBERNETES_EXEC_INFO of each run. */
    runs: () =>
      read(folder, "runs")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

/** Runs Helm on a terminal, and types the next of `answers` at each prompt. */
export function onTerminal(major, args, answers, options) {
  const command = `exec ${[helmBinary(major), ...args].map(shellWord).join(" ")}`;
  const running = run("script", ["-qec", command, "/dev/null"], { cwd: scratch(), ...options, stdin: "pipe" });
  let shown = "";
  let typed = 0;
  running.stdout.on("data", (chunk) => {
    shown += chunk;
    while (typed < shown.split(/Password: |\[y\/N\]/).length - 1) running.stdin.write(answers[typed++] ?? "\x04");
  });
  return running;
}
