import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity, createSecureContext } from "node:tls";
import { Failure } from "../../failure.ts";
import { systemRoots } from "./system-roots.ts";

/** The certificates and the key are PEM. Without `ca`, the machine's authorities count. */
export interface Tls {
  ca?: string;
  cert?: string;
  key?: string;
  serverName?: string;
  insecure?: boolean;
}

/** A request's own timer cannot end it while it waits for its tunnel. */
const tunnelMs = 15_000;

/** Reaches a server as Go does: directly, or through an HTTP, HTTPS or SOCKS5 proxy. */
export async function agentFor(server: string, proxyUrl: string | undefined, tls: Tls): Promise<http.Agent> {
  const secure = server.startsWith("https:");
  const options = { keepAlive: true, ...(secure && tlsOptions(hostOf(new URL(server)), tls)) };
  if (!proxyUrl) return secure ? new https.Agent(options) : new http.Agent(options);
  const proxy = URL.canParse(proxyUrl) ? new URL(proxyUrl) : undefined;
  if (proxy?.protocol === "socks5:" || proxy?.protocol === "socks5h:") {
    const { SocksProxyAgent } = await import("socks-proxy-agent");
    // Go leaves names to the proxy under both schemes.
    const agent = new SocksProxyAgent(proxy.href.replace(/^socks5:/, "socks5h:"), { ...options, timeout: tunnelMs });
    agent.proxy.host = hostOf(proxy);
    return agent;
  }
  if (proxy?.protocol === "http:" || proxy?.protocol === "https:") {
    const { HttpProxyAgent, HttpsProxyAgent } = await import("hpagent");
    // Go holds a proxy's certificate against the server's authority.
    const toProxy = proxy.protocol === "https:" && {
      ca: [tls.ca ?? [], systemRoots(process.env)].flat(),
      rejectUnauthorized: !tls.insecure,
    };
    const tunnel = { ...options, proxy, proxyRequestOptions: toProxy || {}, timeout: tunnelMs };
    return secure ? new HttpsProxyAgent(tunnel) : new HttpProxyAgent(tunnel);
  }
  // The address is not quoted, since it can hold a password.
  throw new Failure(
    "the proxy's address is no http://, https:// or socks5:// URL",
    "Correct proxy-url in the kubeconfig, or HTTPS_PROXY.",
  );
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

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}
