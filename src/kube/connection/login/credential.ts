/** What proves who asks. The certificate and its key are PEM. */
export interface Credential {
  token?: string;
  cert?: string;
  key?: string;
  /** In milliseconds since the epoch. Without it the credential holds until the server refuses it. */
  expiresAt?: number;
}

/** Gets a credential. `stale` is the one before, which has expired or was refused. */
export type CredentialSource = (stale: Credential | undefined, signal: AbortSignal) => Promise<Credential>;
