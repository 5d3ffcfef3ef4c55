import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import { caData, listen, tls } from "./secured-cluster.ts";

export const idToken = (seconds, sub = "me") =>
  [{ alg: "none" }, { sub, exp: Math.floor(Date.now() / 1000) + seconds }, "signature"]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");

/** Each of its refresh tokens works once. It adds the id-tokens that it issues to `tokens`. */
export async function oidcProvider(t, tokens, { secretIn = "header", withIdToken = true } = {}) {
  const provider = { refreshes: 0, reuses: 0 };
  const server = createServer(tls, async (request, response) => {
    const answer = (code, value) =>
      response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (request.url === "/realm/.well-known/openid-configuration")
      return response.writeHead(302, { location: "/moved" }).end();
    if (request.url === "/moved") return answer(200, { token_endpoint: `${origin}/token` });
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    const client =
      secretIn === "header"
        ? atob(request.headers.authorization?.slice(6) ?? "")
        : `${form.client_id}:${form.client_secret}`;
    if (client !== "my-cli:client-secret") return answer(401, { error: "invalid_client" });
    if (form.grant_type !== "refresh_token" || form.refresh_token !== `refresh-${provider.refreshes}`) {
      provider.reuses++;
      return answer(400, { error: "invalid_grant", error_description: `${form.refresh_token} is spent` });
    }
    const token = idToken(3600, `me-${++provider.refreshes}`);
    tokens.add(token);
    const next = { refresh_token: `refresh-${provider.refreshes}`, id_token: withIdToken ? token : undefined };
    return answer(200, { access_token: "unused", token_type: "Bearer", ...next });
  });
  const origin = `https://127.0.0.1:${await listen(t, server)}`;
  /** A user whose id-token has expired. */
  const user = (more) => ({
    "auth-provider": {
      name: "oidc",
      config: {
        "idp-issuer-url": `${origin}/realm/`,
        "idp-certificate-authority-data": caData,
        "client-id": "my-cli",
        "client-secret": "client-secret",
        "id-token": idToken(-60),
        "refresh-token": "refresh-0",
        ...more,
      },
    },
  });
  return Object.assign(provider, { user });
}
