import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { unique } from "../../collections.ts";
import type { ConnectionFlags } from "../../printed-commands.ts";

/**
 * The flags behind Helm's variables, for the commands that we print. A token is a secret, and is never printed.
 * Helm does not tell a plugin whether KUBECONFIG came from a flag, so any one file counts. A list of files cannot have.
 */
export function connectionFlagsOf(env: NodeJS.ProcessEnv): ConnectionFlags {
  const { KUBECONFIG: file = "", HELM_KUBEASGROUPS: groups = "" } = env;
  const named = file.includes(delimiter) || file === join(homedir(), ".kube", "config") ? undefined : file;
  const all: [helm: string, kubectl: string, value: string | undefined][] = [
    ["--kube-context", "--context", env.HELM_KUBECONTEXT],
    ["--kubeconfig", "--kubeconfig", named],
    ["--kube-apiserver", "--server", env.HELM_KUBEAPISERVER],
    ["--kube-ca-file", "--certificate-authority", env.HELM_KUBECAFILE],
    ["--kube-tls-server-name", "--tls-server-name", env.HELM_KUBETLS_SERVER_NAME],
    ["--kube-as-user", "--as", env.HELM_KUBEASUSER],
    ...unique(groups.split(",")).map((group): [string, string, string] => ["--kube-as-group", "--as-group", group]),
  ];
  const insecure = env.HELM_KUBEINSECURE_SKIP_TLS_VERIFY === "true";
  return {
    helm: [
      ...all.flatMap(([flag, , value]) => (value ? [flag, value] : [])),
      ...(insecure ? ["--kube-insecure-skip-tls-verify=true"] : []),
    ],
    kubectl: [
      ...all.flatMap(([, flag, value]) => (value ? [flag, value] : [])),
      ...(insecure ? ["--insecure-skip-tls-verify=true"] : []),
    ],
  };
}
