import * as oauth from "oauth4webapi";
import { messageOf } from "../../../failure.ts";
import { oneLine } from "../../../text.ts";
import { agentFor } from "../agent.ts";
import { type ProviderConfig, pemOf } from "../kubeconfig.ts";
import { proxyFor } from "../proxy.ts";
import { exchange } from "../transport.ts";

export type Tokens = { "id-token"?: string; "refresh-token"?: string };

const answerMs = 15_000;
const mostRedirects = 10;

/**
 * Trades the refresh token for new tokens. The answers are not validated, as in client-go: the API server judges the
 * id-token, and refusing it here would lose the refresh token that came with it.
 */
export async function refresh(config: ProviderConfig): Promise<Tokens> {
  const {
    "idp-issuer-url": issuer = "",
    "client-id": id,
    "client-secret": secret,
    "refresh-token": spent = "",
  } = config;
  if (!URL.canParse(issuer) || !id) throw new Error("the oidc auth-provider needs an idp-issuer-url and a client-id");
  const ca = pemOf(config["idp-certificate-authority-data"], config["idp-certificate-authority"]);
  const options = {
    [oauth.allowInsecureRequests]: true,
    [oauth.customFetch]: (url: string, request: Sent) => send(url, request, ca),
  };
  const discovery = await oauth.discoveryRequest(new URL(issuer), options);
  const { token_endpoint } = await fieldsOf(discovery);
  if (!discovery.ok || !token_endpoint)
    throw new Error(`the OIDC provider ${issuer} names no token_endpoint (status ${discovery.status})`);
  const ask = (as: oauth.ClientAuth): Promise<Response> =>
    oauth.refreshTokenGrantRequest({ issuer, token_endpoint }, { client_id: id }, as, spent, options);
  // Go tries both ways to name the client, in this order.
  const first = await ask(inHeader(secret));
  const answer = first.ok ? first : await ask(secret ? oauth.ClientSecretPost(secret) : oauth.None());
  const { id_token, refresh_token, error, error_description } = await fieldsOf(answer);
  if (answer.ok && !error) return { "id-token": id_token, "refresh-token": refresh_token };
  const said = [answer.status, error, error_description].filter(Boolean).join(" ").replaceAll(spent, "TOKEN");
  throw new Error(`the OIDC provider ${issuer} refused the refresh token: ${oneLine(said)}`);
}

/** The library's own wants a secret, and escapes `-`, `_` and `.`, which Go does not and some providers cannot read. */
function inHeader(secret = ""): oauth.ClientAuth {
  return (_server, { client_id }, _body, headers) =>
    headers.set("authorization", `Basic ${btoa([client_id, secret].map(encodeURIComponent).join(":"))}`);
}

async function fieldsOf(response: Response): Promise<Record<string, string | undefined>> {
  return Object(await response.json().catch(() => undefined));
}

interface Sent {
  method: string;
  headers: Record<string, string>;
  body?: URLSearchParams;
}

/** Node's `fetch` takes neither an authority nor a proxy. The cluster's `proxy-url` is not the provider's. */
async function send(url: string, request: Sent, ca: string | undefined, redirects = 0): Promise<Response> {
  const { origin, pathname, search } = new URL(url);
  const { status, headers, text } = await exchange(origin, {
    method: request.method,
    path: pathname + search,
    headers: request.headers,
    body: request.body?.toString(),
    agent: await agentFor(origin, proxyFor(origin, process.env), { ca }),
    timeoutMs: answerMs,
  }).catch((error: unknown) => {
    throw new Error(`cannot reach the OIDC provider at ${origin}: ${messageOf(error)}`);
  });
  return request.method === "GET" && status >= 300 && headers.location && redirects < mostRedirects
    ? send(new URL(headers.location, url).href, request, ca, redirects + 1)
    : new Response(text || null, { status });
}
