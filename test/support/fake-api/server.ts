import { once } from "node:events";
import { Agent, createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Client } from "../../../src/kube/client.ts";
import { crd } from "../manifests.ts";
import { routes } from "./routes.ts";
import { Store } from "./store.ts";

/**
 * An API server in this process, for decisions that take milliseconds. It runs no pod.
 * test/cluster/fake-api.test.ts holds it against a real one: what is added here gets a line there.
 * `fault` sees each request first, and may throw a `refusal`. `may` stands in for RBAC: it gets a verb, a resource's
 * plural and a namespace.
 */
export async function fakeApi({ fault, may } = {}) {
  const store = new Store();
  const answer = routes(store, may);
  /** Each with the status that it got. */
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url, "http://fake");
    const body = JSON.parse((await text(incoming)) || "{}");
    const request = {
      method: incoming.method,
      path: url.pathname,
      url,
      body,
      accept: incoming.headers.accept,
      status: 200,
    };
    requests.push(request);
    let result: unknown;
    try {
      await fault?.(request);
      result = answer(request);
    } catch ({ code = 599, message }) {
      request.status = code;
      result = { kind: "Status", code, message };
    }
    response.writeHead(request.status).end(JSON.stringify(result));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const agent = new Agent({ keepAlive: true });
  const connection = {
    server: `http://127.0.0.1:${server.address().port}`,
    authorize: async () => ({ agent, headers: {} }),
  };
  return {
    store,
    requests,
    connection,
    client: new Client(connection),
    addCrd: (resource, kind, more) => store.add(crd(resource, kind, more)),
    /** Plays an operator that takes a moment to finalize each object. With `eachMs` it does one after another. */
    finalize(finalizer, eachMs = 0) {
      let doneAt = 0;
      store.watchers.push((object) => {
        const { deletionTimestamp, finalizers } = object.metadata;
        if (!deletionTimestamp || !finalizers?.includes(finalizer)) return;
        doneAt = Math.max(doneAt, performance.now()) + eachMs;
        setTimeout(
          () => {
            const left = store.find(object)?.metadata.finalizers ?? [];
            if (left.includes(finalizer))
              store.amend(object, { finalizers: left.filter((name) => name !== finalizer) });
          },
          Math.max(1, doneAt - performance.now()),
        );
      });
    },
    close: () => server.close().closeAllConnections(),
  };
}
