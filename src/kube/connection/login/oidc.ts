import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { Failure } from "../../../failure.ts";
import { type ProviderConfig, readUser, type UserSource } from "../kubeconfig.ts";
import type { Credential } from "./credential.ts";
import { withLockFile } from "./lock-file.ts";

/** client-go gives a token up this long before its end, in case the clocks differ. */
const earlyMs = 10_000;
/** Longer than a refresh can take. */
const abandonedMs = 60_000;

/**
 * The id-token of an `oidc` auth-provider. A refresh token may work only once, so the kubeconfig is where it lives:
 * it is read from there just before it is used, and the next one is saved before anything else happens.
 */
export async function oidcCredential(source: UserSource, stale?: Credential): Promise<Credential> {
  const read = (): ProviderConfig => readUser(source)?.["auth-provider"]?.config ?? {};
  const usable = ({ "id-token": token, "refresh-token": refreshToken }: ProviderConfig): Credential | undefined => {
    const expiresAt = expiryOf(token) - earlyMs;
    return expiresAt > Date.now() && (token !== stale?.token || !refreshToken) ? { token, expiresAt } : undefined;
  };
  const stored = usable(read());
  if (stored) return stored;
  if (!read()["refresh-token"]) throw new Error(`user ${source.name} has no valid id-token, and no refresh-token`);
  const [{ refresh }, { saveTokens }] = await Promise.all([import("./oidc-refresh.ts"), import("./save-tokens.ts")]);
  requireWritable(source.path);
  // Not client-go's own lock: a kubectl that met it would fail to save its tokens, and lose them.
  return withLockFile(`${source.path}.refresh.lock`, abandonedMs, async () => {
    const config = read();
    const byAnotherRun = usable(config);
    if (byAnotherRun) return byAnotherRun;
    const tokens = await refresh(config).catch((error: unknown) => ({ error }));
    if ("error" in tokens) return usable(read()) ?? Promise.reject(tokens.error);
    await saveTokens(source, tokens);
    const token = tokens["id-token"];
    if (!token)
      throw new Error("the OIDC provider's answer has no id_token, for which the login needs the scope openid");
    const expiry = expiryOf(token);
    // One that lives only seconds would otherwise be given up at once.
    return { token, expiresAt: Math.max(expiry - earlyMs, (Date.now() + expiry) / 2) };
  });
}

/** No refresh token is spent whose successor could not be saved. */
function requireWritable(path: string): void {
  try {
    for (const place of [path, dirname(path)]) accessSync(place, constants.W_OK);
  } catch {
    throw new Failure(
      `the id-token has to be refreshed, and the new tokens could not be saved in ${path}`,
      "Make that file and its folder writable, as Helm needs too.",
    );
  }
}

/** 0 for what is no JWT with an expiry. */
function expiryOf(token: string | undefined): number {
  try {
    return Number(JSON.parse(Buffer.from(token?.split(".")[1] ?? "", "base64url").toString()).exp) * 1000 || 0;
  } catch {
    return 0;
  }
}
