/** These commands give Helm every flag that is not their own. */
export const passingOn = ["install", "upgrade"];

const variables: Record<string, string> = {
  "-n": "HELM_NAMESPACE",
  "--namespace": "HELM_NAMESPACE",
  "--kube-context": "HELM_KUBECONTEXT",
  "--kubeconfig": "KUBECONFIG",
  "--kube-apiserver": "HELM_KUBEAPISERVER",
  "--kube-as-user": "HELM_KUBEASUSER",
  "--kube-ca-file": "HELM_KUBECAFILE",
  "--kube-tls-server-name": "HELM_KUBETLS_SERVER_NAME",
  "--kube-token": "HELM_KUBETOKEN",
  "--registry-config": "HELM_REGISTRY_CONFIG",
  "--repository-cache": "HELM_REPOSITORY_CACHE",
  "--repository-config": "HELM_REPOSITORY_CONFIG",
  "--qps": "HELM_QPS",
  "--burst-limit": "HELM_BURST_LIMIT",
  "--color": "HELM_COLOR",
  "--colour": "HELM_COLOR",
  "--content-cache": "HELM_CONTENT_CACHE",
};

/**
 * Helm turns its global flags into variables, but leaves some of them in the arguments, even ahead of the command.
 * Without Helm, as the npm package's program, all are still there. This takes them out.
 */
export function takeHelmFlags(words: string[]): { args: string[]; env: Record<string, string> } {
  const args: string[] = [];
  const env: Record<string, string> = {};
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (word === "--") return { args: [...args, ...words.slice(index)], env };
    const [, flag = "", value] = /^(--[\w-]+)(?:=(.*))?$/s.exec(word) ?? /^(-n)=?(.+)?$/s.exec(word) ?? [];
    const variable = variables[flag];
    if (variable) env[variable] = value ?? words[++index] ?? "";
    else if (flag === "--debug") env.HELM_DEBUG = value ?? "true";
    else if (flag === "--kube-insecure-skip-tls-verify") env.HELM_KUBEINSECURE_SKIP_TLS_VERIFY = value ?? "true";
    else if (flag === "--kube-as-group")
      env.HELM_KUBEASGROUPS = [env.HELM_KUBEASGROUPS, value ?? words[++index]].filter(Boolean).join(",");
    // Helm 4's --wait takes a value only after an equals sign, which commander cannot say.
    else
      args.push(flag === "--wait" && value && !passingOn.includes(args[0] ?? "") ? `--wait-strategy=${value}` : word);
  }
  return { args, env };
}
