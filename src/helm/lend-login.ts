import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { kubeconfigPaths } from "../kube/connection/kubeconfig.ts";
import type { Credential } from "../kube/connection/login/credential.ts";
import type { ExecCredential } from "../kube/connection/login/exec-plugin.ts";
import { currentLogin, type Login } from "../kube/connection/login/login.ts";
import { withScratch } from "../scratch.ts";

export interface Loan {
  /** For Helm's process. */
  env: Record<string, string>;
  /** Whether Helm has come back for a newer credential. */
  renewed(): boolean;
}

export interface LoanOptions {
  /** Logs in only when Helm asks. Otherwise that comes first, since Helm gives up on a prompt after 32 seconds. */
  mayStayOffline?: boolean;
  signal?: AbortSignal;
}

const apiVersion = "client.authentication.k8s.io/v1";
/** The credential plugin that Helm gets. It prints what this process answers. */
const borrower = `require("http").get(process.env.LOGIN_URL, { agent: false }, (answer) => {
  process.exitCode = answer.statusCode === 200 ? 0 : 1;
  answer.pipe(process.stdout);
})`;

/**
 * On its own, each Helm would prompt again, or spend the same refresh token as the one beside it. So a kubeconfig ahead
 * of the user's makes Helm ask this process, at its start and whenever the credential ends. None is written to a disk.
 */
export async function lendLogin<T>(use: (loan: Loan) => Promise<T>, options: LoanOptions = {}): Promise<T> {
  const login = sharedLogin();
  if (!login) return use({ env: {}, renewed: () => false });
  options.signal?.addEventListener("abort", () => login.interrupt());
  if (!options.mayStayOffline) await login.credential();
  const secret = `/${randomUUID()}`;
  let lent: Credential | undefined;
  let renewed = false;
  let failure: unknown;
  const server = createServer(async ({ url }, response) => {
    if (url !== secret) return response.writeHead(404).end();
    try {
      // Helm asks again only for a credential that has expired or was refused.
      renewed = lent !== undefined;
      lent = await (lent ? login.replace(lent) : login.credential());
      return response.end(JSON.stringify(execCredentialOf(lent)));
    } catch (error) {
      failure = error;
      return response.writeHead(500).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const result = await withScratch((folder) => {
      const path = join(folder, "kubeconfig");
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`;
      writeFileSync(path, JSON.stringify(borrowingKubeconfig(login, url)), { mode: 0o600 });
      return use({
        env: { KUBECONFIG: [path, ...kubeconfigPaths(process.env)].join(delimiter) },
        renewed: () => renewed,
      });
    });
    if (failure) throw failure;
    return result;
  } finally {
    server.close().closeAllConnections();
  }
}

function sharedLogin(): Login | undefined {
  try {
    const login = currentLogin();
    return login.shared ? login : undefined;
  } catch {
    // Helm says itself what is wrong with a kubeconfig, if it needs one.
    return undefined;
  }
}

/** The first file to name a user gives all of that user. */
function borrowingKubeconfig({ settings: { user, userSource } }: Login, url: string): object {
  const impersonation = Object.entries(user).filter(([key]) => /^as($|-)/.test(key));
  const exec = {
    apiVersion,
    command: process.execPath,
    args: ["-e", borrower],
    env: [{ name: "LOGIN_URL", value: url }],
    interactiveMode: "Never",
  };
  const users = [{ name: userSource?.name, user: { ...Object.fromEntries(impersonation), exec } }];
  return { apiVersion: "v1", kind: "Config", users };
}

function execCredentialOf({ token, cert, key, expiresAt }: Credential): ExecCredential {
  const expirationTimestamp = expiresAt ? new Date(expiresAt).toISOString() : undefined;
  const status = { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp };
  return { apiVersion, kind: "ExecCredential", status };
}
