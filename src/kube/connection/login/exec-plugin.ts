import { isatty } from "node:tty";
import { execa } from "execa";
import { CORE_SCHEMA, load } from "js-yaml";
import { Failure } from "../../../failure.ts";
import { limits } from "../../../limits.ts";
import { helmCommand } from "../../../printed-commands.ts";
import { type ClusterEntry, type ExecEntry, pemOf } from "../kubeconfig.ts";
import type { Credential } from "./credential.ts";

/** What a credential plugin prints. */
export interface ExecCredential {
  apiVersion?: string;
  kind?: string;
  status?: { token?: string; clientCertificateData?: string; clientKeyData?: string; expirationTimestamp?: string };
}

/** Runs a credential plugin as client-go does. Its arguments and its output can be secret, so no error quotes them. */
export async function execCredential(exec: ExecEntry, cluster: ClusterEntry, signal: AbortSignal): Promise<Credential> {
  const plugin = `the credential plugin ${exec.command}`;
  const mayAsk = exec.interactiveMode !== "Never";
  const interactive = mayAsk && isatty(0);
  const onTerminal = "Run this on a terminal with nothing piped into it";
  if (exec.interactiveMode === "Always" && !interactive)
    throw new Failure(
      `${plugin} has interactiveMode Always, and standard input is not a terminal`,
      `${onTerminal}, or put a token in HELM_KUBETOKEN.`,
    );
  const spec = { interactive, ...(exec.provideClusterInfo && { cluster: clusterInfo(cluster) }) };
  const result = await execa(exec.command, (exec.args ?? []).map(String), {
    reject: false,
    stdin: interactive ? "inherit" : "ignore",
    stderr: "inherit",
    env: {
      ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value ?? ""])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: exec.apiVersion, kind: "ExecCredential", spec }),
    },
    cancelSignal: signal,
    // A person may take any time.
    timeout: interactive ? undefined : limits.helmSeconds * 1000,
  });
  if (result.code === "ENOENT")
    throw new Failure(`${plugin} was not found`, exec.installHint?.trim() || "Install it, or put it on PATH.");
  if (result.timedOut) throw new Error(`${plugin} did not end within ${limits.helmSeconds}s`);
  if (!result.failed) return credentialIn(result.stdout, exec, plugin);
  const cause = `${plugin} failed with ${result.signal ?? result.code ?? `exit code ${result.exitCode}`}`;
  throw mayAsk && !interactive
    ? new Failure(
        `${cause}, and had no terminal to ask on`,
        `${onTerminal}, or log in first, until this works: ${helmCommand("list")}`,
      )
    : new Error(cause);
}

function clusterInfo(cluster: ClusterEntry): object {
  const ca = pemOf(cluster["certificate-authority-data"], cluster["certificate-authority"]);
  return {
    server: cluster.server,
    "tls-server-name": cluster["tls-server-name"] || undefined,
    "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"] || undefined,
    "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
    "proxy-url": cluster["proxy-url"] || undefined,
    "disable-compression": cluster["disable-compression"] || undefined,
    config: cluster.extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension ?? null,
  };
}

function credentialIn(printed: string, exec: ExecEntry, plugin: string): Credential {
  const { apiVersion, status } = parse(printed);
  if (!status) throw new Error(`${plugin} printed no ExecCredential with a status`);
  if (apiVersion && apiVersion !== exec.apiVersion)
    throw new Failure(
      `${plugin} answered in ${apiVersion}, and the kubeconfig asks for ${exec.apiVersion}`,
      "Correct the apiVersion of that user's exec entry.",
    );
  const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp = "" } = status;
  if (!cert !== !key || !(token || cert))
    throw new Error(`${plugin} gave neither a token alone nor a certificate with its key`);
  return { token, cert, key, expiresAt: Date.parse(expirationTimestamp) };
}

/** client-go takes YAML too. */
function parse(printed: string): ExecCredential {
  try {
    return Object(load(printed, { schema: CORE_SCHEMA, json: true }));
  } catch {
    return {};
  }
}
