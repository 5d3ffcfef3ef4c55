import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity, createSecureContext } from "node:tls";
import { hostOf } from "./proxy.ts";
import { systemRoots } from "./system-roots.ts";

/** The certificates and the key are PEM. Without `ca`, the machine's authorities count. */
export interface Tls {
  ca?: string;
  cert?: string;
  key?: string;
  serverName?: string;
  insecure?: boolean;
}

/** Reaches a server as Go does: directly, or through an HTTP, HTTPS or SOCKS5 proxy. */
export async function agentFor(server: string, proxyUrl: string | undefined, tls: Tls): Promise<http.Agent> {
  const secure = server.startsWith("https:");
  const options = { keepAlive: true, ...(secure && tlsOptions(hostOf(new URL(server)), tls)) };
  if (!proxyUrl) return secure ? new https.Agent(options) : new http.Agent(options);
  const { proxyAgent } = await import("./proxy-agent.ts");
  // Go holds a proxy's certificate against the server's authority.
  const toProxy = () => ({ ca: [tls.ca ?? [], systemRoots(process.env)].flat(), rejectUnauthorized: !tls.insecure });
  return proxyAgent({ proxyUrl, secure, toServer: options, toProxy });
}

function tlsOptions(host: string, { ca, cert, key, serverName, insecure }: Tls): https.AgentOptions {
  const name = serverName || host;
  const trusted = insecure ? undefined : (ca ?? systemRoots(process.env));
  return {
    // Go takes an intermediate authority without its root.
    secureContext: createSecureContext({ ca: trusted, cert, key, allowPartialTrustChain: true }),
    rejectUnauthorized: !insecure,
    servername: isIP(name) ? "" : name,
    // In a tunnel to an IP address, Node would check for the proxy's name.
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
  };
}
