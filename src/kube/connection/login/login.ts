import { existsSync, readFileSync } from "node:fs";
import { exitCodes, Failure, messageOf } from "../../../failure.ts";
import { helmCommand } from "../../../printed-commands.ts";
import { type ClusterSettings, clusterSettings, pemOf, readUser, type UserEntry } from "../kubeconfig.ts";
import type { Credential, CredentialSource } from "./credential.ts";

/** By a clock that is wrong, every credential has expired when it arrives. */
const leastLifeMs = 1000;

let ofThisRun: Login | undefined;

/** The one login that this run's requests and its calls to Helm share. */
export function currentLogin(): Login {
  ofThisRun ??= new Login(clusterSettings(process.env));
  return ofThisRun;
}

/** Holds a user's credential and gets the next, once for all who wait for it. A failure is final. */
export class Login {
  /** Whether a new credential may cost a prompt or a refresh token, so that no other process should get its own. */
  readonly shared: boolean;
  /** As in client-go, credentials never travel over plain HTTP. */
  readonly user: UserEntry;
  private readonly source: CredentialSource;
  private current?: Promise<Credential>;
  private held?: Credential;
  private asking?: AbortController;

  constructor(readonly settings: ClusterSettings) {
    this.user = settings.cluster.server.startsWith("https:") ? settings.user : {};
    const external = externalSource(this.user, settings);
    this.shared = external !== undefined;
    this.source = external ?? (async () => ({ token: storedToken(this.user, settings) }));
  }

  credential(): Promise<Credential> {
    if (!this.current || Date.now() >= (this.held?.expiresAt ?? Number.POSITIVE_INFINITY)) this.current = this.next();
    return this.current;
  }

  /** The credential after `stale`, which someone else may have asked for already. */
  replace(stale: Credential): Promise<Credential> {
    if (stale === this.held) this.current = this.next();
    return this.credential();
  }

  /** Ends a credential plugin that is running. */
  interrupt(): void {
    this.asking?.abort();
  }

  private async next(): Promise<Credential> {
    const { user, held: stale } = this;
    this.held = undefined;
    this.asking = new AbortController();
    const { signal } = this.asking;
    try {
      const cert = pemOf(user["client-certificate-data"], user["client-certificate"]);
      const key = cert && pemOf(user["client-key-data"], user["client-key"]);
      const { expiresAt, ...given } = await this.source(stale, signal);
      this.held = {
        cert,
        key,
        ...given,
        expiresAt: expiresAt ? Math.max(expiresAt, Date.now() + leastLifeMs) : undefined,
      };
      return this.held;
    } catch (error) {
      if (signal.aborted)
        throw new Failure("interrupted", "Run the same command again to finish.", exitCodes.interrupted);
      throw new Failure(
        `cannot get credentials for context ${this.settings.context}: ${messageOf(error).trim()}`,
        error instanceof Failure ? error.remedy : `Log in again, until this works: ${helmCommand("list")}`,
      );
    }
  }
}

/** client-go asks neither if the entry has a token or a password, and no plugin if it has a certificate. */
function externalSource(user: UserEntry, { cluster, userSource }: ClusterSettings): CredentialSource | undefined {
  const { exec } = user;
  if (user.token || user.tokenFile || user.username || !userSource) return undefined;
  if (user["auth-provider"]?.name === "oidc")
    return async (stale) => (await import("./oidc.ts")).oidcCredential(userSource, stale);
  if (!exec || user["client-certificate"] || user["client-certificate-data"]) return undefined;
  return async (_, signal) => (await import("./exec-plugin.ts")).execCredential(exec, cluster, signal);
}

function storedToken(user: UserEntry, { userSource }: ClusterSettings): string | undefined {
  const { token, tokenFile } = user;
  if (tokenFile && (!token || existsSync(tokenFile))) return readFileSync(tokenFile, "utf8").trim();
  if (token || !user["auth-provider"] || !userSource) return token;
  // The gcp and azure providers, which only an old Helm has. It keeps their token fresh in the file.
  return readUser(userSource)?.["auth-provider"]?.config?.["access-token"];
}
