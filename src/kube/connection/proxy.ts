import { BlockList, isIP } from "node:net";

/** The proxy that Go, and so Helm, takes from the environment. Unlike Node's libraries it knows address ranges. */
export function proxyFor(server: string, env: NodeJS.ProcessEnv): string | undefined {
  const url = new URL(server);
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || "";
  const proxy = variable(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  const host = hostOf(url);
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const exempt = ["localhost", "127.0.0.0/8", "::1", ...variable("NO_PROXY").toLowerCase().split(",")].some((entry) =>
    covers(entry.trim(), host, port),
  );
  if (!proxy || exempt) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** An IPv6 address loses its brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

function covers(entry: string, host: string, port: string): boolean {
  if (entry === "*" || entry === host) return true;
  const [address = "", bits] = entry.split("/");
  if (bits !== undefined) {
    const family = isIP(address) === 6 ? "ipv6" : "ipv4";
    if (!isIP(address) || isIP(host) !== isIP(address) || !(Number(bits) <= (family === "ipv6" ? 128 : 32)))
      return false;
    const range = new BlockList();
    range.addSubnet(address, Number(bits), family);
    return range.check(host, family);
  }
  const [, name = "", wantedPort = port] = /^\*?\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  return (
    name !== "" &&
    wantedPort === port &&
    (host === name || (!isIP(host) && host.endsWith(name.startsWith(".") ? name : `.${name}`)))
  );
}
