import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../src/kube/client.ts";
import { cleanUp } from "./clean-up.ts";
import {
  clusterRoleBindings,
  clusterRoles,
  conditionsOf,
  connection,
  create,
  get,
  kubeconfig,
  list,
  patch,
  until,
} from "./cluster.ts";
import {
  example,
  helm,
  helmBinary,
  helmHome,
  ok,
  plugin,
  root,
  run,
  scratch,
  snapshot,
  templateCrds,
  write,
} from "./tools.ts";

/** The examples that a plain uninstall trips over. */
export const uninstallExamples = ["kiali-like", "strimzi-like", "grafana-like"];

/** For each example: its kinds, the kind with the finalizer, and values that leave its own objects out. */
export const shapes = {
  "kiali-like": { plurals: ["consoles"], finalized: "consoles", own: 1, bare: ["--set", "console="] },
  "strimzi-like": { plurals: ["brokers", "topics"], finalized: "topics", own: 2, bare: ["--set", "broker="] },
  "grafana-like": { plurals: ["servers", "dashboards"], finalized: "dashboards", own: 2, bare: ["--set", "server="] },
  "sdk-like": { plurals: ["caches"], finalized: "caches", own: 2, bare: ["--set", "caches=null"] },
};

/**
 * A copy of an example with an API group and a restricted namespace of its own, so that tests can run side by side.
 * Whatever has the scenario's id in its name is removed when the test ends.
 */
export async function scenario({ onTestFinished }, which, { major = 4, guard = [], templated = false, prepare } = {}) {
  const id = `t${randomBytes(4).toString("hex")}`;
  const shape = shapes[which];
  const chart = guard && !prepare ? await guardedCopy(which, id, guard, templated, major) : example(which, id);
  const group = `${id}.example.com`;
  const folder = scratch();
  const env = { KUBECONFIG: kubeconfig };
  const namespaces = [];
  onTestFinished(() => cleanUp(id, namespaces));

  const s = {
    id,
    major,
    chart,
    group,
    shape,
    folder,
    ns: id,
    resource: (plural = shape.finalized) => `${plural}.${group}`,
    async namespace(suffix) {
      const name = suffix ? `${id}-${suffix}` : id;
      namespaces.push(name);
      await create("namespaces", {
        metadata: { name, labels: { "pod-security.kubernetes.io/enforce": "restricted" } },
      });
      return name;
    },
    helm: (args, options) => helm(major, ["-n", id, ...args], { env, cwd: folder, ...options }),
    plugin: (args, options) => plugin(["-n", id, ...args], { major, env, cwd: folder, ...options }),
    /** The plugin's own process, without Helm in front, so that a signal reaches it. */
    direct: (args, options) =>
      run(process.execPath, [join(root, "bin/finalizer-guard.cjs"), "-n", id, ...args], {
        env: { ...env, HELM_BIN: helmBinary(major) },
        cwd: folder,
        ...options,
      }),
    install: (args = [], release = "rel") => ok(s.helm(["install", release, chart, ...args])),
    uninstall: (args = [], release = "rel") => s.helm(["uninstall", release, ...args]),
    status: async (release = "rel") =>
      (await list("secrets", id, { labelSelector: `owner=helm,name=${release}` })).at(-1)?.metadata.labels.status,
    operatorReady: (namespace = id, name = "rel-operator") =>
      until(
        "the operator is ready",
        async () => (await get("deployments.apps", namespace, name))?.status.readyReplicas,
      ),
    add: (plural, name, { namespace = id, spec = {}, ...metadata } = {}) =>
      create(s.resource(plural), { metadata: { name, namespace, ...metadata }, spec }),
    patch: (plural, name, body, namespace = id) => patch(s.resource(plural), namespace, name, body),
    /** One object of the finalized kind, tied to the instance `main`. */
    addFinalized: (name, { labels, spec, ...rest } = {}) =>
      s.add(shape.finalized, name, {
        labels: { [`${group}/cluster`]: "main", ...labels },
        spec: {
          ...(which === "grafana-like" && { instanceSelector: { matchLabels: { dashboards: "main" } } }),
          ...spec,
        },
        ...rest,
      }),
    finalizersOn: (amount = shape.own) =>
      until(
        `${amount} objects have a finalizer`,
        async () => (await list(s.resource())).filter(({ metadata }) => metadata.finalizers).length >= amount,
      ),
    /** The objects of the example's kinds, as `plural/name`, with `!` if being deleted. */
    async objects() {
      const lists = await Promise.all(shape.plurals.map((plural) => list(s.resource(plural))));
      return lists
        .flatMap((objects, index) =>
          objects.map(
            ({ metadata }) => `${shape.plurals[index]}/${metadata.name}${metadata.deletionTimestamp ? "!" : ""}`,
          ),
        )
        .sort();
    },
    /** What the finalizers have yet to clean up. */
    async outside() {
      const found =
        which === "kiali-like"
          ? await list(clusterRoles, undefined, { labelSelector: `made-by=${id}` })
          : await list("configmaps", undefined, { labelSelector: "backend" });
      return found
        .map(({ metadata }) => metadata.name)
        .filter((name) => which === "kiali-like" || name.includes(id))
        .map((name) => name.split(".").at(-1))
        .sort();
    },
    async hookObjects() {
      const resources = [
        "serviceaccounts",
        "configmaps",
        "pods",
        "jobs.batch",
        "roles.rbac.authorization.k8s.io",
        "rolebindings.rbac.authorization.k8s.io",
        "networkpolicies.networking.k8s.io",
      ];
      const query = { labelSelector: "app.kubernetes.io/name=finalizer-guard,app.kubernetes.io/component!=start" };
      const local = await Promise.all(
        namespaces.flatMap((namespace) => resources.map((resource) => list(resource, namespace, query))),
      );
      const global = [
        ...(await list(clusterRoles, undefined, query)),
        ...(await list(clusterRoleBindings, undefined, query)),
      ].filter((object) => JSON.stringify(object).includes(id));
      return [...local.flat(), ...global].map(({ metadata }) => metadata.name);
    },
    /** On a busy machine, one pass of the namespace controller over 1,000 guarded objects takes over two minutes. */
    namespaceGone: (namespace = id) =>
      until(`namespace ${namespace} is gone`, async () => !(await get("namespaces", undefined, namespace)), 480).catch(
        async ({ message }) => {
          throw new Error(`${message}:\n${await conditionsOf(namespace)}`);
        },
      ),
    /** The API server is blind to a new policy, and to a new CRD behind it, for some seconds. */
    guardActive: (namespace = id) =>
      until("the namespace guard is active", async () => {
        const asController = new Client({
          ...connection,
          authorize: async () => ({
            ...(await connection.authorize()),
            headers: {
              ...(await connection.authorize()).headers,
              "impersonate-user": "system:kube-controller-manager",
              "impersonate-group": "system:masters",
            },
          }),
        });
        const probe = asController.request("DELETE", `/api/v1/namespaces/${namespace}/configmaps/kube-root-ca.crt`, {
          body: { dryRun: ["All"] },
          once: true,
        });
        const policies = await probe.then(
          () => "",
          ({ message, refusedBy }) => (refusedBy === "admission-policy" ? message : ""),
        );
        return policies.includes("To lift this guard");
      }),
    noHookObjects: () => until("no hook object is left", async () => (await s.hookObjects()).length === 0, 60),
    /** Once no pod is left, nothing can run a finalizer any more. */
    noPods: (namespace = id) => until("no pod is left", async () => (await list("pods", namespace)).length === 0),
    /** The pods go and the Deployment's status follows, in either order. */
    async stopOperator() {
      await patch("deployments.apps", id, "rel-operator", { spec: { replicas: 0 } });
      await s.noPods();
      await until(
        "the operator is down",
        async () => !(await get("deployments.apps", id, "rel-operator")).status.readyReplicas,
      );
    },
    /** Creation times have a resolution of one second. */
    nextSecond: () => sleep(1100),
  };
  if (!guard || prepare) {
    if (templated) templateCrds(chart);
    await prepare?.(s);
    if (guard) await ok(plugin(["inject", chart, ...guard], { major }));
  }
  await s.namespace();
  return s;
}

const injected = new Map();

/** Injecting takes a second, so scenarios that differ only in their id share one injection. */
async function guardedCopy(which, id, flags, templated, major) {
  const key = JSON.stringify([which, flags, templated, major]);
  const original = example(which, "scenarioid");
  if (!injected.has(key))
    injected.set(
      key,
      ok(plugin(["inject", templated ? templateCrds(original) : original, ...flags], { major })).then(() =>
        snapshot(original),
      ),
    );
  const files = Object.entries(await injected.get(key)).map(([file, text]) => [
    file,
    Buffer.from(text.replaceAll("scenarioid", id), "latin1"),
  ]);
  return write(join(scratch(), id), Object.fromEntries(files));
}

/** Helm 4 prints a hook's log as one quoted line. */
export const said = ({ all }) => all.replaceAll("\\n", "\n").replaceAll('\\"', '"');

/** Types one of the ways on that a failed hook lists, into a shell that has Helm and kubectl but no plugin. */
export function typeWayOn({ major }, log, index = 0) {
  const [, command] = [...log.matchAll(/^- .*?: ((?:kubectl|helm) .*)$/gm)][index];
  const env = { ...helmHome(), KUBECONFIG: kubeconfig, HELM: helmBinary(major) };
  return ok(run("sh", ["-c", command.replace(/^helm /, '"$HELM" ')], { env }));
}
