import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { CORE_SCHEMA, loadAll, Type } from "js-yaml";
import { unique } from "../../collections.ts";
import { Failure, messageOf } from "../../failure.ts";
import { kubectlCommand } from "../../printed-commands.ts";
import { podAccount, podServer } from "./pod-connection.ts";

export interface ClusterEntry {
  server?: string;
  "certificate-authority"?: string;
  "certificate-authority-data"?: string;
  "insecure-skip-tls-verify"?: boolean;
  "tls-server-name"?: string;
  "proxy-url"?: string;
  "disable-compression"?: boolean;
  extensions?: { name: string; extension: unknown }[];
}

export interface ExecEntry {
  apiVersion?: string;
  command: string;
  args?: string[] | null;
  env?: { name: string; value: string }[] | null;
  installHint?: string;
  interactiveMode?: "Never" | "IfAvailable" | "Always";
  provideClusterInfo?: boolean;
}

export type ProviderConfig = Record<string, string | undefined>;

export interface UserEntry {
  token?: string;
  tokenFile?: string;
  username?: string;
  password?: string;
  "client-certificate"?: string;
  "client-certificate-data"?: string;
  "client-key"?: string;
  "client-key-data"?: string;
  exec?: ExecEntry;
  "auth-provider"?: { name: string; config?: ProviderConfig | null };
  as?: string;
  "as-uid"?: string;
  "as-groups"?: string[];
  "as-user-extra"?: Record<string, string[]>;
}

/** The cluster and the identity that Helm uses. */
export interface ClusterSettings {
  context: string;
  namespace: string;
  cluster: ClusterEntry & { server: string };
  user: UserEntry;
  /** Absent if no kubeconfig has the user. */
  userSource?: UserSource;
}

/** The entry that a user comes from. */
export interface UserSource {
  path: string;
  name: string;
}

interface KubeconfigFile {
  path: string;
  "current-context"?: string;
  contexts?: { name: string; context?: { cluster?: string; user?: string; namespace?: string } }[];
  clusters?: { name: string; cluster?: ClusterEntry }[];
  users?: { name: string; user?: UserEntry }[];
}

/**
 * Merges kubeconfig files as client-go does: missing ones are skipped, and the first to give a name or a current
 * context wins. The Node client lets the last win, which can be another cluster than Helm's.
 */
export function clusterSettings(env: NodeJS.ProcessEnv): ClusterSettings {
  const files = kubeconfigPaths(env).filter(existsSync).map(readKubeconfig);
  const context = String(
    env.HELM_KUBECONTEXT || files.find((file) => file["current-context"])?.["current-context"] || "",
  );
  const first = <T extends { name: string }>(
    name: unknown,
    of: (file: KubeconfigFile) => T[] | undefined,
  ): (T & { path: string; folder: string }) | undefined =>
    files
      .flatMap((file) => (of(file) ?? []).map((entry) => ({ ...entry, path: file.path, folder: dirname(file.path) })))
      .find((entry) => String(entry.name) === String(name));
  const chosen = first(context, (file) => file.contexts);
  if (context && !chosen)
    throw new Failure(
      `the kubeconfig has no context ${context}`,
      `List them with: ${kubectlCommand("config", "get-contexts")}`,
    );
  const clusterEntry = first(chosen?.context?.cluster, (file) => file.clusters);
  const userEntry = first(chosen?.context?.user, (file) => file.users);
  const inPod =
    !clusterEntry && !env.HELM_KUBEAPISERVER && env.KUBERNETES_SERVICE_HOST && existsSync(`${podAccount}/token`);
  const base = inPod
    ? podSettings(env)
    : {
        cluster: withPaths(clusterEntry?.cluster ?? {}, ["certificate-authority"], clusterEntry?.folder),
        user: withPaths(userEntry?.user ?? {}, ["tokenFile", "client-certificate", "client-key"], userEntry?.folder),
      };
  const { cluster, user } = withOverrides(base.cluster, base.user, env);
  if (!cluster.server)
    throw new Failure(
      "no cluster is configured",
      "Set KUBECONFIG, or pass --kubeconfig and --kube-context as for Helm.",
    );
  if (user.exec && /[\\/]/.test(user.exec.command))
    user.exec = { ...user.exec, command: resolve(userEntry?.folder ?? "", user.exec.command) };
  const secure =
    cluster["certificate-authority"] || cluster["certificate-authority-data"] || cluster["insecure-skip-tls-verify"];
  return {
    context: context || (inPod ? "(in-cluster)" : "(none)"),
    namespace: env.HELM_NAMESPACE || chosen?.context?.namespace || "default",
    cluster: {
      ...cluster,
      server: cluster.server.includes("://") ? cluster.server : `${secure ? "https" : "http"}://${cluster.server}`,
    },
    user,
    userSource: userEntry && { path: userEntry.path, name: String(userEntry.name) },
  };
}

export function kubeconfigPaths(env: NodeJS.ProcessEnv): string[] {
  return env.KUBECONFIG ? env.KUBECONFIG.split(delimiter).filter(Boolean) : [join(homedir(), ".kube", "config")];
}

/** A user as the file has it now. Other programs write new tokens there. */
export function readUser({ path, name }: UserSource): UserEntry | undefined {
  return readKubeconfig(path).users?.find((entry) => String(entry.name) === name)?.user;
}

export function kubeconfigText(path: string): string {
  const bytes = readFileSync(path);
  // PowerShell's `>` writes UTF-16.
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
}

/** An entry gives a certificate or a key either in base64 or as a path. */
export function pemOf(data?: string, path?: string): string | undefined {
  return data ? Buffer.from(data, "base64").toString() : path ? readFileSync(path, "utf8") : undefined;
}

/** Go reads YAML 1.1, which has merge keys, and where `insecure-skip-tls-verify: no` is false. */
const schema = CORE_SCHEMA.extend({
  implicit: [
    new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" }),
    new Type("tag:yaml.org,2002:bool", {
      kind: "scalar",
      resolve: (text) => /^(y|yes|on|true|n|no|off|false)$/i.test(text),
      construct: (text) => /^(y|on|t)/i.test(text),
    }),
  ],
});

function readKubeconfig(path: string): KubeconfigFile {
  try {
    return { ...Object(loadAll(kubeconfigText(path), null, { schema, json: true })[0]), path: resolve(path) };
  } catch (error) {
    // The rest of a parser's message quotes the file, credentials and all.
    throw new Failure(
      `cannot read the kubeconfig ${path}: ${messageOf(error).split("\n")[0]}`,
      `Check it with: ${kubectlCommand("config", "view")}`,
    );
  }
}

/** A path in a kubeconfig is relative to that file. */
function withPaths<T extends object>(entry: T, keys: (keyof T)[], folder = ""): T {
  return {
    ...entry,
    ...Object.fromEntries(keys.filter((key) => entry[key]).map((key) => [key, resolve(folder, String(entry[key]))])),
  };
}

function podSettings(env: NodeJS.ProcessEnv): { cluster: ClusterEntry; user: UserEntry } {
  return {
    cluster: { server: podServer(env), "certificate-authority": `${podAccount}/ca.crt` },
    user: { tokenFile: `${podAccount}/token` },
  };
}

/** Helm hands its flags to a plugin as variables, and those that were not given as empty ones. */
function withOverrides(
  cluster: ClusterEntry,
  user: UserEntry,
  env: NodeJS.ProcessEnv,
): { cluster: ClusterEntry; user: UserEntry } {
  const insecure = env.HELM_KUBEINSECURE_SKIP_TLS_VERIFY === "true";
  const groups = unique((env.HELM_KUBEASGROUPS ?? "").split(",").filter(Boolean));
  return {
    cluster: {
      ...cluster,
      ...(env.HELM_KUBEAPISERVER && { server: env.HELM_KUBEAPISERVER, "tls-server-name": undefined }),
      ...(env.HELM_KUBETLS_SERVER_NAME && { "tls-server-name": env.HELM_KUBETLS_SERVER_NAME }),
      ...((insecure || env.HELM_KUBECAFILE) && {
        "insecure-skip-tls-verify": insecure,
        "certificate-authority": env.HELM_KUBECAFILE,
        "certificate-authority-data": undefined,
      }),
    },
    user: {
      ...user,
      ...(env.HELM_KUBETOKEN && { token: env.HELM_KUBETOKEN, tokenFile: undefined }),
      ...(env.HELM_KUBEASUSER && { as: env.HELM_KUBEASUSER }),
      ...(groups.length > 0 && { "as-groups": groups }),
    },
  };
}
