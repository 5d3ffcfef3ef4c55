import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { Failure, messageOf } from "../../failure.ts";
import type { ClusterSettings, UserEntry } from "./kubeconfig.ts";
import { proxyFor } from "./proxy.ts";
import type { Connection } from "./transport.ts";

type Authorization = Awaited<ReturnType<Connection["authorize"]>>;

const leastRenewalMs = 1000;

/** The connection that Helm would make with these settings. */
export function userConnection(settings: ClusterSettings, env: NodeJS.ProcessEnv): Connection {
  let current: Promise<Authorization> | undefined;
  let madeAt = 0;
  return {
    server: settings.cluster.server,
    authorize(renew) {
      // Many requests meet an expired token at once, and one run of a credential plugin serves them all.
      if (!current || (renew && Date.now() > madeAt + leastRenewalMs)) {
        madeAt = Number.POSITIVE_INFINITY;
        current = authorize(settings, env)
          .catch((error: unknown) => {
            throw new Failure(
              `cannot get credentials for context ${settings.context}: ${messageOf(error).trim()}`,
              "Check that `helm list` works, and log in if it does not.",
            );
          })
          .finally(() => {
            madeAt = Date.now();
          });
      }
      return current;
    },
  };
}

async function authorize({ cluster, user: given }: ClusterSettings, env: NodeJS.ProcessEnv): Promise<Authorization> {
  const secure = cluster.server.startsWith("https:");
  // As in client-go, credentials never travel over plain HTTP.
  const user = secure ? given : {};
  const bytes = (data?: string, file?: string): Buffer | undefined =>
    data ? Buffer.from(data, "base64") : file ? readFileSync(file) : undefined;
  const tls = {
    ca: bytes(cluster["certificate-authority-data"], cluster["certificate-authority"]),
    cert: bytes(user["client-certificate-data"], user["client-certificate"]),
    key: bytes(user["client-key-data"], user["client-key"]),
    servername: cluster["tls-server-name"] || undefined,
    rejectUnauthorized: !cluster["insecure-skip-tls-verify"],
    keepAlive: true,
  };
  const token = user.tokenFile ? readFileSync(user.tokenFile, "utf8").trim() : user.token;
  const basic = user.username && `Basic ${Buffer.from(`${user.username}:${user.password ?? ""}`).toString("base64")}`;
  const authorization = token ? `Bearer ${token}` : basic;
  const headers = { ...impersonation(given), ...(authorization && { authorization }) };
  const proxyUrl = cluster["proxy-url"] || proxyFor(cluster.server, env);
  const external = !authorization && (user["auth-provider"] || (user.exec && !tls.cert));
  if (!proxyUrl && !external)
    return { agent: secure ? new https.Agent(tls) : new http.Agent({ keepAlive: true }), headers };

  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  const config = new KubeConfig();
  const base64 = (value?: Buffer): string | undefined => value?.toString("base64");
  config.loadFromClusterAndUser(
    {
      name: "cluster",
      server: cluster.server,
      caData: base64(tls.ca),
      skipTLSVerify: !tls.rejectUnauthorized,
      tlsServerName: tls.servername,
      proxyUrl,
    },
    {
      name: "user",
      certData: base64(tls.cert),
      keyData: base64(tls.key),
      ...(external && { authProvider: user["auth-provider"], exec: execOf(user, cluster, base64(tls.ca)) }),
    },
  );
  const options: https.RequestOptions = { headers: {} };
  await config.applyToHTTPSOptions(options);
  return {
    agent: Object.assign(options.agent as http.Agent, { keepAlive: true }),
    headers: { ...(options.headers as http.OutgoingHttpHeaders), ...headers },
  };
}

/** Credential plugins read from this variable which version of the answer to give. The Node client does not set it. */
function execOf({ exec }: UserEntry, cluster: ClusterSettings["cluster"], ca: string | undefined): UserEntry["exec"] {
  if (!exec) return undefined;
  const config = cluster.extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension;
  const info = {
    server: cluster.server,
    "certificate-authority-data": ca,
    "tls-server-name": cluster["tls-server-name"],
    config,
  };
  const request = {
    apiVersion: exec.apiVersion,
    kind: "ExecCredential",
    spec: { interactive: false, ...(exec.provideClusterInfo && { cluster: info }) },
  };
  return { ...exec, env: [...(exec.env ?? []), { name: "KUBERNETES_EXEC_INFO", value: JSON.stringify(request) }] };
}

function impersonation(user: UserEntry): http.OutgoingHttpHeaders {
  const extras = Object.entries(user["as-user-extra"] ?? {}).map(([key, values]) => [
    `impersonate-extra-${encodeURIComponent(key)}`,
    values,
  ]);
  const headers = {
    "impersonate-user": user.as,
    "impersonate-uid": user["as-uid"],
    "impersonate-group": user["as-groups"],
    ...Object.fromEntries(extras),
  };
  return Object.fromEntries(
    Object.entries(headers).filter(([, value]) => (value as string | undefined)?.length),
  ) as http.OutgoingHttpHeaders;
}
