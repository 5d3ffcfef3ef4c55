import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { KubeConfig } from "@kubernetes/client-node";

const kubeconfig = process.env.FINALIZER_GUARD_TEST_KUBECONFIG;
if (!kubeconfig) throw new Error("Run this with `npm run histories`; it never uses the ambient kubeconfig.");

const config = new KubeConfig();
config.loadFromFile(kubeconfig);
const options = { headers: {} };
await config.applyToHTTPSOptions(options);
const agent = new Agent({ ca: options.ca, cert: options.cert, key: options.key, keepAlive: true });

async function exchange(method, path, body = "") {
  const headers = {
    ...options.headers,
    "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
    "content-length": Buffer.byteLength(body),
  };
  const response = await new Promise((resolve, reject) =>
    request(config.getCurrentCluster().server + path, { method, agent, headers }, resolve)
      .on("error", reject)
      .end(body),
  );
  return { status: response.statusCode, answer: await text(response) };
}

/** Gives nothing where the object or its kind is missing, and asks a busy server again. */
export async function send(method, path, body) {
  for (let attempt = 1; ; attempt++) {
    const { status, answer } = await exchange(method, path, JSON.stringify(body)).catch(({ message }) => ({
      status: 503,
      answer: message,
    }));
    if (status < 300) return JSON.parse(answer);
    if (status === 404) return undefined;
    if (attempt === 30 || (status < 500 && status !== 429)) throw new Error(`${method} ${path}: ${status} ${answer}`);
    await sleep(500);
  }
}

export const list = async (path, labels) =>
  (await send("GET", `${path}?labelSelector=${encodeURIComponent(labels)}`))?.items ?? [];

/** Polls until `pending` names nothing more to wait for. */
export async function untilDone(pending, seconds = 180) {
  for (const end = Date.now() + seconds * 1000; ; await sleep(500)) {
    const what = await pending();
    if (!what) return;
    if (Date.now() > end) throw new Error(`Timed out waiting for ${what}`);
  }
}
