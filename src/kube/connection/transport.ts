import http from "node:http";
import https from "node:https";

export const userAgent = "finalizer-guard";

/** Where the API server is and who asks. */
export interface Connection {
  server: string;
  /** The agent and the headers for the next request. `renew` follows a 401. */
  authorize(renew: boolean): Promise<{ agent: http.Agent; headers: http.OutgoingHttpHeaders }>;
}

export interface Request {
  method: string;
  path: string;
  headers: http.OutgoingHttpHeaders;
  body?: string;
  agent: http.Agent;
  timeoutMs: number;
}

export interface Response {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

/** One exchange. A cut connection, a short body and silence all reject. */
export function exchange(
  server: string,
  { method, path, headers, body, agent, timeoutMs }: Request,
): Promise<Response> {
  const url = server.replace(/\/+$/, "") + path;
  return new Promise((resolve, reject) => {
    const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
    const options = { method, agent, headers: { ...headers, ...length } };
    const request = (url.startsWith("http:") ? http : https).request(url, options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("error", reject);
      response.on("end", () => {
        resolve({
          status: response.statusCode ?? 0,
          headers: response.headers,
          text: Buffer.concat(chunks).toString(),
        });
      });
    });
    const timer = setTimeout(
      () => request.destroy(new Error(`no answer in ${Math.ceil(timeoutMs / 1000)}s`)),
      timeoutMs,
    );
    request.on("close", () => clearTimeout(timer));
    request.on("error", reject);
    request.end(body);
  });
}
