import type http from "node:http";
import { Failure, messageOf } from "../../failure.ts";
import { helmCommand } from "../../printed-commands.ts";
import { agentFor } from "./agent.ts";
import { pemOf, type UserEntry } from "./kubeconfig.ts";
import type { Credential } from "./login/credential.ts";
import type { Login } from "./login/login.ts";
import { proxyFor } from "./proxy.ts";
import { type Connection, exchange, userAgent } from "./transport.ts";

type Authorization = Awaited<ReturnType<Connection["authorize"]>>;

const probeMs = 15_000;
/** When a new credential is refused too, another is not asked for so soon: each may cost a prompt. */
const restMs = 10_000;

/** The connection that Helm would make with this login. */
export function userConnection(login: Login, env: NodeJS.ProcessEnv): Connection {
  const { server } = login.settings.cluster;
  let made: { credential: Credential; authorization: Promise<Authorization> } | undefined;
  let renewal: Promise<void> | undefined;
  let restUntil = 0;

  function authorizationOf(credential: Credential): Promise<Authorization> {
    if (made?.credential !== credential) {
      const authorization = authorize(login, credential, env).catch((error: unknown) => {
        throw new Failure(
          `cannot connect with context ${login.settings.context}: ${messageOf(error)}`,
          error instanceof Failure ? error.remedy : `Correct the kubeconfig, until this works: ${helmCommand("list")}`,
        );
      });
      made = { credential, authorization };
    }
    return made.authorization;
  }

  async function isRefused(credential: Credential): Promise<boolean> {
    const { agent, headers } = await authorizationOf(credential);
    const probe = {
      method: "GET",
      path: "/api",
      timeoutMs: probeMs,
      agent,
      headers: { ...headers, "user-agent": userAgent },
    };
    return (await exchange(server, probe).catch(() => undefined))?.status === 401;
  }

  /** A 401 may have been for the credential before this one, or from an aggregated API that refuses everyone. */
  async function renewIfRefused(): Promise<void> {
    const credential = await login.credential();
    if ((await isRefused(credential)) && (await isRefused(await login.replace(credential))))
      restUntil = Date.now() + restMs;
  }

  return {
    server,
    async authorize(renew) {
      if (renew && Date.now() >= restUntil)
        renewal ??= renewIfRefused().finally(() => {
          renewal = undefined;
        });
      await renewal;
      return authorizationOf(await login.credential());
    },
  };
}

async function authorize(
  { settings, user }: Login,
  { token, cert, key }: Credential,
  env: NodeJS.ProcessEnv,
): Promise<Authorization> {
  const { cluster } = settings;
  const basic = user.username && `Basic ${Buffer.from(`${user.username}:${user.password ?? ""}`).toString("base64")}`;
  const authorization = token ? `Bearer ${token}` : basic;
  return {
    agent: await agentFor(cluster.server, cluster["proxy-url"] || proxyFor(cluster.server, env), {
      ca: pemOf(cluster["certificate-authority-data"], cluster["certificate-authority"]),
      cert,
      key,
      serverName: cluster["tls-server-name"],
      insecure: cluster["insecure-skip-tls-verify"],
    }),
    headers: { ...impersonation(settings.user), ...(authorization && { authorization }) },
  };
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
