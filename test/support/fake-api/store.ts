import { randomUUID } from "node:crypto";
import { collectGarbage, crdFinalizer } from "./controllers.ts";
import { builtInKinds, kindOfCrd } from "./kinds.ts";

export const refusal = (code, message) => Object.assign(new Error(message), { code });

const keyOf = ({ apiVersion, kind, metadata: { namespace = "", name } }) =>
  `${apiVersion} ${kind} ${namespace}/${name}`;
const now = () => new Date().toISOString().replace(/\.\d+/, "");

/** The objects, and what the API server itself does when one is created, changed or deleted. */
export class Store {
  /** Each is given every object that was written or removed, and plays a controller. */
  watchers = [];
  #objects = new Map();
  #version = 0;
  #collecting;

  kinds() {
    return [...builtInKinds, ...this.all("CustomResourceDefinition").map(kindOfCrd)];
  }

  /** In the order of their keys, as etcd lists them. */
  all(kind) {
    return [...this.#objects]
      .filter(([, object]) => !kind || object.kind === kind)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, object]) => object);
  }

  find(like) {
    return this.#objects.get(keyOf(like));
  }

  /** Unlike a client, a test may choose the UID and the times. */
  add({ metadata, ...rest }) {
    return this.#write({ ...rest, metadata: { uid: randomUUID(), creationTimestamp: now(), ...metadata } });
  }

  create({ metadata: { uid, creationTimestamp, deletionTimestamp, ...metadata }, ...rest }) {
    const { name, namespace } = metadata;
    const place = namespace && this.find({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
    if (namespace && !place) throw refusal(404, `namespaces "${namespace}" not found`);
    if (place?.metadata.deletionTimestamp) throw refusal(403, `namespace ${namespace} is being terminated`);
    if (this.find({ ...rest, metadata })) throw refusal(409, `"${name}" already exists`);
    return this.add({ ...rest, metadata });
  }

  update(object) {
    const { finalizers: before = [], deletionTimestamp } = this.find(object).metadata;
    if (deletionTimestamp && object.metadata.finalizers?.some((name) => !before.includes(name)))
      throw refusal(422, "no new finalizers can be added if the object is being deleted");
    return this.#write(object);
  }

  /** Changes an object's metadata, if it still exists. */
  amend(object, metadata) {
    const live = this.find(object);
    if (live) this.update({ ...live, metadata: { ...live.metadata, ...metadata } });
  }

  delete(object, { preconditions = {}, propagationPolicy } = {}) {
    const { metadata } = object;
    for (const key of ["uid", "resourceVersion"])
      if (preconditions[key] && preconditions[key] !== metadata[key]) throw refusal(409, `Precondition failed: ${key}`);
    if (metadata.deletionTimestamp) return object;
    const finalizers = [
      ...(metadata.finalizers ?? []),
      ...({ Foreground: ["foregroundDeletion"], Orphan: ["orphan"] }[propagationPolicy] ?? []),
      ...(object.kind === "CustomResourceDefinition" ? [crdFinalizer] : []),
    ];
    const spec = object.kind === "Namespace" && { spec: { finalizers: ["kubernetes"] } };
    return this.#write({ ...object, ...spec, metadata: { ...metadata, finalizers, deletionTimestamp: now() } });
  }

  #write(given) {
    const metadata = { ...given.metadata, resourceVersion: String(++this.#version) };
    for (const key of ["finalizers", "ownerReferences"]) if (!metadata[key]?.length) delete metadata[key];
    const object = { ...given, metadata };
    const held = metadata.finalizers || (object.kind === "Namespace" && object.spec?.finalizers?.length);
    if (metadata.deletionTimestamp && !held) this.#objects.delete(keyOf(object));
    else this.#objects.set(keyOf(object), object);
    for (const watcher of this.watchers) watcher(object);
    // Kubernetes' controllers act after the answer, not before it.
    this.#collecting ??= setImmediate(() => {
      this.#collecting = undefined;
      collectGarbage(this);
    });
    return object;
  }
}
