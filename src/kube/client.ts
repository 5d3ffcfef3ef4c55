import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../failure.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { ApiError, hasStatus, tolerate } from "./api-error.ts";
import { type Connection, exchange, userAgent } from "./connection/transport.ts";

export interface RequestOptions {
  body?: unknown;
  contentType?: string;
  accept?: string;
  /** For what may be forbidden or dead: a refusal is final, and a busy or silent server gets only a few more tries. */
  once?: boolean;
}

export interface ListOptions {
  metadataOnly?: boolean;
  query?: Record<string, string>;
  once?: boolean;
}

export interface ClientOptions {
  /** How long after the start a refusal or a missing server may be credentials, RBAC or a network that arrive late. */
  warmUpMs?: number;
  /** For an account that is expected to lack rights. */
  forbiddenIsFinal?: boolean;
  onRetry?: (error: ApiError) => void;
  /** In place of `JSON.parse`, which rounds 64-bit integers. A client whose objects are saved needs it. */
  parse?: (text: string) => unknown;
}

export interface CallLimits {
  /** No request or retry outlasts this time, in milliseconds since the epoch. */
  deadline?: number;
  /** Stops every request that has not been sent. */
  signal?: AbortSignal;
}

/** What the answers so far have shown of the server. */
interface ServerState {
  clockOffsetMs: number;
  requests: number;
  warmAt: number;
}

interface Page<T> {
  kind?: string;
  items?: T[] | null;
  metadata?: { continue?: string };
}

const patienceMs = 60_000;
const answerMs = 15_000;
/** With `once`: the wait for the first answer. Later tries get twice that, so silence costs three times it in all. */
const briefAnswerMs = 5000;
const pageBytes = 1_000_000;

export function metadataAccept(kind = "PartialObjectMetadata"): string {
  return `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`;
}

export class Client {
  constructor(
    private readonly connection: Connection,
    private readonly options: ClientOptions = {},
    private readonly limits: CallLimits = {},
    private readonly server: ServerState = {
      clockOffsetMs: 0,
      requests: 0,
      warmAt: Date.now() + (options.warmUpMs ?? 0),
    },
  ) {}

  /** The server's clock minus ours, from its last answer. */
  get clockOffsetMs(): number {
    return this.server.clockOffsetMs;
  }

  /** How many requests have been answered, also for the clients that `within` gives. */
  get requests(): number {
    return this.server.requests;
  }

  /** For calls with these limits in place of any others. This client stays as it is, so callers can share it. */
  within(limits: CallLimits): Client {
    return new Client(this.connection, this.options, limits, this.server);
  }

  async request<T = KubeObject>(method: string, path: string, options: RequestOptions = {}): Promise<T> {
    return (await this.persist<T>(method, path, options)).value;
  }

  /** The object, or nothing after a 404. Every other fault throws. */
  find<T = KubeObject>(path: string, options?: RequestOptions): Promise<T | undefined> {
    return tolerate(this.request<T>("GET", path, options), 404);
  }

  /** Every object of a collection, each reduced as it arrives so that only one page is ever in memory. */
  async list<T, R = T>(
    path: string,
    reduce: (object: T) => R,
    { metadataOnly, query, once }: ListOptions = {},
  ): Promise<R[]> {
    const accept = metadataOnly ? metadataAccept("PartialObjectMetadataList") : undefined;
    let results: R[] = [];
    let token = "";
    let limit = metadataOnly ? 250 : 50;
    for (let restarts = 0; ; ) {
      const search = new URLSearchParams({ ...query, limit: String(limit), ...(token && { continue: token }) });
      try {
        const { value: page, bytes } = await this.persist<Page<T>>("GET", `${path}?${search}`, { accept, once });
        // Kubernetes 1.30 leaves the items out of some empty lists.
        if (!page.kind?.endsWith("List")) throw new ApiError(0, "the answer is not a list", `GET ${path}`);
        for (const object of page.items ?? []) results.push(reduce(object));
        token = page.metadata?.continue ?? "";
        if (!token) return results;
        // Objects vary a thousandfold in size, so a page is sized in bytes.
        limit = Math.max(5, Math.min(2000, Math.ceil((pageBytes * (page.items?.length ?? 0)) / bytes) || limit));
      } catch (error) {
        if (!hasStatus(error, 410) || ++restarts > 10) throw error;
        results = [];
        token = "";
      }
    }
  }

  private async persist<T>(
    method: string,
    path: string,
    options: RequestOptions,
  ): Promise<{ value: T; bytes: number }> {
    const { once } = options;
    const startedAt = Date.now();
    const giveUpAt = Math.min(startedAt + patienceMs, this.limits.deadline ?? Number.POSITIVE_INFINITY);
    let renew = false;
    for (let attempt = 0; ; attempt++) {
      this.limits.signal?.throwIfAborted();
      const timeoutMs = once ? briefAnswerMs * (attempt ? 2 : 1) : answerMs;
      try {
        return await this.attempt<T>(method, path, options, renew, timeoutMs);
      } catch (error) {
        if (!(error instanceof ApiError) || !this.mayPass(error, attempt, once)) throw error;
        // A dead APIService may never answer, and every look at the whole cluster meets it.
        if (once && !error.status && Date.now() - startedAt > 3 * briefAnswerMs) throw error;
        const pause = Math.max(error.retryAfterMs, Math.min(100 * 2 ** attempt, 2000));
        if (Date.now() + pause > giveUpAt) throw error;
        renew = error.status === 401;
        if (attempt === 3) this.options.onRetry?.(error);
        await sleep(pause, undefined, { signal: this.limits.signal });
      }
    }
  }

  private mayPass(error: ApiError, attempt: number, once = false): boolean {
    const warming = Date.now() < this.server.warmAt;
    if (once) return attempt < 3 && (!error.status || error.status === 401 || error.status >= 429);
    if (error.status === 429) return true;
    if (error.refusedBy) return error.status >= 500 && attempt < 1;
    if (error.status === 401) return warming || attempt < 4;
    // An API server that has just restarted refuses everyone until it has loaded the roles.
    if (error.status === 403) return !this.options.forbiddenIsFinal && (warming || attempt < 4);
    if (error.status === 0) return warming || this.requests > 0 || attempt < 2;
    return error.status >= 500;
  }

  private async attempt<T>(
    method: string,
    path: string,
    options: RequestOptions,
    renew: boolean,
    timeoutMs: number,
  ): Promise<{ value: T; bytes: number }> {
    const label = `${method} ${path.split("?")[0]}`;
    const { deadline = Number.POSITIVE_INFINITY } = this.limits;
    const { agent, headers } = await this.connection.authorize(renew);
    const response = await exchange(this.connection.server, {
      method,
      path,
      agent,
      body: options.body === undefined ? undefined : JSON.stringify(options.body),
      timeoutMs: Math.max(1000, Math.min(timeoutMs, deadline - Date.now())),
      headers: {
        ...headers,
        "user-agent": userAgent,
        accept: options.accept ?? "application/json",
        "content-type": options.contentType ?? "application/json",
      },
    }).catch((error: unknown) => {
      throw new ApiError(0, messageOf(error), label);
    });
    this.server.requests++;
    this.server.clockOffsetMs = Date.parse(response.headers.date ?? "") - Date.now() || 0;
    const value = parseObject(response.text, this.options.parse);
    if (response.status >= 300) {
      const said = typeof value?.message === "string" ? value.message : response.text;
      throw new ApiError(response.status, said, label, Number(response.headers["retry-after"]) * 1000 || 0);
    }
    if (!value) throw new ApiError(0, "the answer is not whole JSON", label);
    return { value: value as T, bytes: response.text.length };
  }
}

function parseObject(text: string, parse: (text: string) => unknown = JSON.parse): { message?: unknown } | undefined {
  try {
    const value = parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
