import { once } from "node:events";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer } from "node:net";
import { listen, tls } from "./secured-cluster.ts";

/** Whatever was asked for, a tunnel leads to this port on loopback. */
function tunnel(socket, port, opened) {
  const upstream = connect(port, "127.0.0.1", () => socket.write(opened));
  for (const [from, to] of [
    [socket, upstream],
    [upstream, socket],
  ])
    from.on("error", () => to.destroy()).pipe(to);
}

/** A SOCKS5 proxy in front of one port. `login` is `USER:PASSWORD`, and `asked` the hosts that clients wanted. */
export async function socksProxy(t, port, login) {
  const asked = [];
  const server = createServer(async (socket) => {
    const reply = async (...bytes) => {
      socket.write(Buffer.from(bytes));
      return (await once(socket, "data").catch(() => [Buffer.alloc(8)]))[0];
    };
    await reply();
    if (login) {
      const given = await reply(5, 2);
      const user = given.subarray(2, 2 + given[1]);
      if (`${user}:${given.subarray(3 + given[1])}` !== login) return socket.end(Buffer.from([1, 1]));
    }
    const wanted = await reply(login ? 1 : 5, 0);
    asked.push(wanted[3] === 3 ? String(wanted.subarray(5, -2)) : wanted.subarray(4, -2).join("."));
    return tunnel(socket, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  });
  return { address: `127.0.0.1:${await listen(t, server)}`, asked };
}

/** A proxy that is itself reached over TLS. */
export async function httpsProxy(t, port) {
  const asked = [];
  const server = createHttpsServer(tls).on("connect", ({ url }, socket) => {
    asked.push(url.replace(/:\d+$/, ""));
    tunnel(socket, port, "HTTP/1.1 200 OK\r\n\r\n");
  });
  return { address: `127.0.0.1:${await listen(t, server)}`, asked };
}
