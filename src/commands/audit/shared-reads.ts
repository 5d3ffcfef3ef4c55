import { groupBy } from "../../collections.ts";
import { tolerate } from "../../kube/api-error.ts";
import { Client, type ListOptions, type RequestOptions } from "../../kube/client.ts";
import type { KubeObject } from "../../model/kube-object.ts";

const reviews = "/apis/authorization.k8s.io/v1";

interface Sharing {
  client: Client;
  /** Take a namespace's objects from one list of the whole cluster, where that is allowed. */
  clusterWide: boolean;
  answers: Map<string, Promise<unknown>>;
}

/** A client that asks each question once in a run, so that many releases share one look. It sends nothing that writes. */
export class SharedReads extends Client {
  static of(client: Client, clusterWide: boolean): SharedReads {
    return new SharedReads({ client, clusterWide, answers: new Map() });
  }

  private constructor(
    private readonly sharing: Sharing,
    private readonly account?: { name: string; namespace: string },
  ) {
    super({ server: "", authorize: () => Promise.reject(new Error("it has no connection of its own")) });
  }

  /** The same, but its access reviews ask about that ServiceAccount. */
  reviewing(account: { name: string; namespace: string }): SharedReads {
    return new SharedReads(this.sharing, account);
  }

  override get clockOffsetMs(): number {
    return this.sharing.client.clockOffsetMs;
  }

  /** An answer serves every release, so no release's deadline may cut it short. */
  override within(): Client {
    return this;
  }

  override async request<T = KubeObject>(method: string, path: string, options: RequestOptions = {}): Promise<T> {
    if (method === "GET") return this.send(method, path, options);
    if (path !== `${reviews}/selfsubjectaccessreviews`) throw new Error(`an audit must not send ${method} ${path}`);
    if (!this.account) return this.send(method, path, options);
    const { name, namespace } = this.account;
    const review = options.body as { spec: object };
    const user = `system:serviceaccount:${namespace}:${name}`;
    const groups = ["system:authenticated", "system:serviceaccounts", `system:serviceaccounts:${namespace}`];
    const body = { ...review, kind: "SubjectAccessReview", spec: { ...review.spec, user, groups } };
    return this.send(method, `${reviews}/subjectaccessreviews`, { body });
  }

  override async list<T, R = T>(path: string, reduce: (object: T) => R, options: ListOptions = {}): Promise<R[]> {
    const [, api, namespace, plural] = /^(.+)\/namespaces\/([^/]+)\/([^/]+)$/.exec(path) ?? [];
    const wide =
      namespace && this.sharing.clusterWide ? await this.byNamespace(`${api}/${plural}`, options) : undefined;
    const objects = wide ? (wide.get(namespace) ?? []) : await this.objects(path, options);
    return objects.map((object) => reduce(object as T));
  }

  private send<T>(method: string, path: string, options: RequestOptions): Promise<T> {
    return this.shared([method, path, options], () => this.sharing.client.request<T>(method, path, options));
  }

  private objects(path: string, options: ListOptions): Promise<KubeObject[]> {
    const kept = (object: KubeObject): KubeObject => (options.metadataOnly ? slim(object) : object);
    return this.shared(["list", path, options], () => this.sharing.client.list(path, kept, options));
  }

  private byNamespace(path: string, options: ListOptions): Promise<Map<unknown, KubeObject[]> | undefined> {
    return this.shared(["by namespace", path, options], async () => {
      const objects = await tolerate(this.objects(path, options), 403);
      return objects && groupBy(objects, ({ metadata }) => metadata.namespace);
    });
  }

  private shared<T>(question: unknown[], ask: () => Promise<T>): Promise<T> {
    const { answers } = this.sharing;
    const key = JSON.stringify(question);
    if (!answers.has(key)) answers.set(key, ask());
    return answers.get(key) as Promise<T>;
  }
}

/** The metadata of a whole cluster stays in memory, and these two are most of it. Managed fields tell who set a finalizer. */
function slim(object: KubeObject): KubeObject {
  const { metadata } = object;
  if (!metadata.finalizers) metadata.managedFields = undefined;
  delete metadata.annotations?.["kubectl.kubernetes.io/last-applied-configuration"];
  return object;
}
