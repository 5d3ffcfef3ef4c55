import type http from "node:http";
import type https from "node:https";
import { HttpProxyAgent, HttpsProxyAgent } from "hpagent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { Failure } from "../../failure.ts";
import { hostOf } from "./proxy.ts";

export interface Tunnel {
  proxyUrl: string;
  /** Whether the server at its end speaks TLS. */
  secure: boolean;
  toServer: https.AgentOptions;
  /** For a proxy that speaks TLS itself. */
  toProxy: () => { ca: string[]; rejectUnauthorized: boolean };
}

/** A request's own timer cannot end it while it waits for its tunnel. */
const tunnelMs = 15_000;

export function proxyAgent({ proxyUrl, secure, toServer, toProxy }: Tunnel): http.Agent {
  const proxy = URL.canParse(proxyUrl) ? new URL(proxyUrl) : undefined;
  const options = { ...toServer, timeout: tunnelMs };
  if (proxy?.protocol === "socks5:" || proxy?.protocol === "socks5h:") {
    // Go leaves names to the proxy under both schemes.
    const agent = new SocksProxyAgent(proxy.href.replace(/^socks5:/, "socks5h:"), options);
    agent.proxy.host = hostOf(proxy);
    return agent;
  }
  if (proxy?.protocol === "http:" || proxy?.protocol === "https:") {
    const tunnel = { ...options, proxy, proxyRequestOptions: proxy.protocol === "https:" ? toProxy() : {} };
    return secure ? new HttpsProxyAgent(tunnel) : new HttpProxyAgent(tunnel);
  }
  // The address is not quoted, since it can hold a password.
  throw new Failure(
    "the proxy's address is not an http://, https:// or socks5:// URL",
    "Correct proxy-url in the kubeconfig, or HTTPS_PROXY.",
  );
}
