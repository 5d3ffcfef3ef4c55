import { kindOfCrd } from "./kinds.ts";

export const crdFinalizer = "customresourcecleanup.apiextensions.k8s.io";

const awaits = ({ metadata }, finalizer) => metadata.deletionTimestamp && metadata.finalizers?.includes(finalizer);

/** One pass of the garbage collector and of the controllers of namespaces and CRDs. What it writes starts the next. */
export function collectGarbage(store) {
  for (const controller of [finishDeletes, followOwners, emptyHolders])
    for (const listed of store.all()) {
      const object = store.find(listed);
      if (object) controller(store, object);
    }
}

const dependentsOf = (store, { metadata }, counts = () => true) =>
  store.all().filter((other) => other.metadata.ownerReferences?.some((one) => one.uid === metadata.uid && counts(one)));

const release = (store, object, finalizer) =>
  store.amend(object, { finalizers: object.metadata.finalizers.filter((name) => name !== finalizer) });

function finishDeletes(store, object) {
  if (awaits(object, "orphan")) {
    for (const dependent of dependentsOf(store, object))
      store.amend(dependent, {
        ownerReferences: dependent.metadata.ownerReferences.filter(({ uid }) => uid !== object.metadata.uid),
      });
    release(store, object, "orphan");
  } else if (awaits(object, "foregroundDeletion")) {
    if (dependentsOf(store, object, ({ blockOwnerDeletion }) => blockOwnerDeletion).length === 0) {
      for (const dependent of dependentsOf(store, object)) followOwners(store, dependent);
      release(store, object, "foregroundDeletion");
    }
  }
}

function followOwners(store, object) {
  const { ownerReferences = [], namespace, deletionTimestamp } = object.metadata;
  if (deletionTimestamp || ownerReferences.length === 0) return;
  // An owner in another namespace counts as absent.
  const owners = ownerReferences.map(({ uid }) =>
    store
      .all()
      .find(({ metadata }) => metadata.uid === uid && (!metadata.namespace || metadata.namespace === namespace)),
  );
  const solid = ownerReferences.filter((_, index) => owners[index] && !awaits(owners[index], "foregroundDeletion"));
  if (solid.length === 0) {
    const awaited = owners.some(Boolean) && dependentsOf(store, object).length > 0;
    store.delete(object, { propagationPolicy: awaited ? "Foreground" : "Background" });
  } else if (solid.length < ownerReferences.length) store.amend(object, { ownerReferences: solid });
}

function emptyHolders(store, object) {
  const isCrd = awaits(object, crdFinalizer);
  const isNamespace =
    object.kind === "Namespace" && object.metadata.deletionTimestamp && object.spec.finalizers?.length;
  if (!isCrd && !isNamespace) return;
  const content = isCrd
    ? store.all(kindOfCrd(object).kind).filter(({ apiVersion }) => apiVersion === kindOfCrd(object).apiVersion)
    : store.all().filter(({ metadata }) => metadata.namespace === object.metadata.name);
  for (const held of content) store.delete(held);
  if (content.length > 0) return;
  if (isCrd) release(store, object, crdFinalizer);
  else store.update({ ...object, spec: {} });
}
