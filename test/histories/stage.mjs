import { randomBytes } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { list, send, untilDone } from "./api.mjs";
import { groupOf, selector } from "./chart.mjs";
import { CRD, containersOf, find, watches } from "./state.mjs";

const rbac = "/apis/rbac.authorization.k8s.io/v1";

/** The part of the cluster that one play has to itself: an API group, some namespaces, and all with its label. */
export class Stage {
  id = `h${randomBytes(4).toString("hex")}`;
  group = groupOf(this.id);
  /** By an object's name, the release whose hook makes it. */
  hookObjects = new Map();
  /** The uids of what was there before the release. */
  older = new Set();
  #namespaces = new Set();
  #kinds = {
    Namespace: ["/api/v1", "namespaces"],
    [CRD]: ["/apis/apiextensions.k8s.io/v1", "customresourcedefinitions"],
    Deployment: ["/apis/apps/v1", "deployments"],
    Vat: [`/apis/${this.group}/v1`, "vats"],
    Tap: [`/apis/${this.group}/v1`, "taps"],
    ConfigMap: ["/api/v1", "configmaps"],
    PersistentVolumeClaim: ["/api/v1", "persistentvolumeclaims"],
  };

  #path(kind, namespace, name) {
    const [api, plural] = this.#kinds[kind];
    return [api, namespace && `namespaces/${namespace}`, plural, name].filter(Boolean).join("/");
  }

  /** The guard's own objects bear the chart's common labels too, but are no part of the play. */
  #list(kind) {
    return list(this.#path(kind), `play=${this.id},app.kubernetes.io/name!=finalizer-guard`);
  }

  #short(name) {
    return name?.replace(`.${this.group}`, "").replace(`${this.id}-`, "");
  }

  create(object) {
    return send("POST", this.#path(object.kind, object.metadata.namespace), object);
  }

  async open(namespace) {
    const name = `${this.id}-${namespace}`;
    this.#namespaces.add(name);
    await this.create({ kind: "Namespace", metadata: { name, labels: { play: this.id } } });
    await this.create({ kind: "ConfigMap", metadata: { name: "ledger", namespace: name } });
  }

  async ownerReference({ path }, controller) {
    const { apiVersion, kind, metadata } = await send("GET", path);
    return { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller };
  }

  #thing(kind, { metadata, spec }) {
    const { name, namespace, uid, labels, annotations = {}, ownerReferences = [], finalizers = [] } = metadata;
    const watched = spec?.template?.spec.containers[0].env.find(({ name }) => name === "WATCH_NAMESPACE");
    return {
      kind,
      name: this.#short(name),
      namespace: this.#short(namespace),
      uid,
      path: this.#path(kind, namespace, name),
      release: annotations["meta.helm.sh/release-name"] ?? this.hookObjects.get(name),
      owners: ownerReferences.map(({ name, controller }) => ({ name: this.#short(name), controller })),
      deleting: Boolean(metadata.deletionTimestamp),
      finalizer: finalizers.includes(`${this.group}/cleanup`),
      wantsFinalizer: kind === "Vat" || `${this.group}/carrier` in labels,
      kept: "helm.sh/resource-policy" in annotations,
      selected: Object.keys(selector.matchLabels).every((key) => key in labels),
      older: this.older.has(uid),
      ...(kind === "Deployment" && { watches: this.#short(watched?.value) ?? "cluster", running: spec.replicas > 0 }),
    };
  }

  /** @returns {Promise<import("./state.mjs").Thing[]>} */
  async look() {
    const kinds = Object.keys(this.#kinds);
    const lists = await Promise.all(kinds.map((kind) => this.#list(kind)));
    return kinds.flatMap((kind, index) => lists[index].map((object) => this.#thing(kind, object)));
  }

  /**
   * Waits until nothing more will happen by itself, and gives that state. The garbage collector can take half a minute
   * to notice a new kind, so what Kubernetes is bound to delete is deleted here.
   */
  async settle() {
    await untilDone(async () => {
      const starting = (await this.#list("Deployment")).find(
        ({ spec, status }) => (status.readyReplicas ?? 0) < spec.replicas,
      );
      return starting && `${starting.metadata.name} to be ready`;
    });
    let things;
    await untilDone(async () => {
      things = await this.look();
      const doomed = things.filter(
        (thing) =>
          !thing.deleting &&
          ((thing.owners.length > 0 && !thing.owners.some(({ name }) => find(things, name))) ||
            containersOf(thing).some((name) => find(things, name)?.deleting)),
      );
      for (const { path } of doomed) await send("DELETE", path);
      const busy = doomed[0] ?? things.find((thing) => isBusy(thing, things));
      return busy ? `${busy.kind} ${busy.name}` : this.#undiscovered(things);
    });
    // A namespace takes several seconds to go after it is empty.
    return things.filter(
      ({ kind, name, deleting }) =>
        !(kind === "Namespace" && deleting && !things.some(({ namespace }) => namespace === name)),
    );
  }

  async #undiscovered(things) {
    const crds = things.filter(({ kind, deleting }) => kind === CRD && !deleting);
    const served = crds.length > 0 && (await send("GET", `/apis/${this.group}/v1`))?.resources;
    return crds.find(({ name }) => !served || !find(served, name))?.name;
  }

  /** The uids of the objects that an operator has cleaned up after. */
  async ledger() {
    const ledgers = await Promise.all(
      [...this.#namespaces].map((namespace) => send("GET", this.#path("ConfigMap", namespace, "ledger"))),
    );
    return ledgers.flatMap(({ data = {} }) => Object.keys(data));
  }

  /** The newest record of the release, which is the one that Helm uninstalls. */
  async record() {
    const secrets = await list(`/api/v1/namespaces/${this.id}-home/secrets`, "owner=helm,name=main");
    const [last] = secrets.sort((a, b) => b.metadata.labels.version - a.metadata.labels.version);
    return last && JSON.parse(gunzipSync(Buffer.from(atob(last.data.release), "base64")));
  }

  async hookExitCode() {
    const pods = await list(`/api/v1/namespaces/${this.id}-home/pods`, "job-name");
    return pods.map(({ status }) => status.containerStatuses?.[0].state.terminated?.exitCode).find(Boolean);
  }

  async clear() {
    for (const plural of ["clusterrolebindings", "clusterroles"])
      await send("DELETE", `${rbac}/${plural}?labelSelector=play%3D${this.id}`);
    const things = await this.look();
    // No finalizer can be put back on an object that is being deleted.
    for (const { path, wantsFinalizer } of things) {
      if (!wantsFinalizer) continue;
      await send("DELETE", path);
      await send("PATCH", path, { metadata: { finalizers: null } });
    }
    for (const { kind, path, deleting } of things)
      if ((kind === CRD || kind === "Namespace") && !deleting) await send("DELETE", path);
  }
}

function isBusy(thing, things) {
  const served = things.some((operator) => operator.running && watches(operator, thing));
  if (!thing.deleting) return thing.wantsFinalizer && !thing.finalizer && served;
  if (thing.kind === "Namespace") return false;
  if (thing.kind === CRD) return !things.some((other) => containersOf(other).includes(thing.name));
  return !thing.finalizer || served;
}
