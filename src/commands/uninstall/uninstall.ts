import { mapParallel } from "../../collections.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { closedState } from "../../kube/namespace-state.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { defaultTimeoutSeconds } from "../../model/plan.ts";
import { backupFor } from "../drain/plan.ts";
import { findTargets, type Wanted } from "./find-targets.ts";
import { deleteNamespace } from "./namespace/delete.ts";
import { type NamespaceToDelete, requireDisposable } from "./namespace/disposable.ts";
import { ownedReleases } from "./namespace/owned-releases.ts";
import type { Ending, UninstallReporter } from "./reporter.ts";
import { applyStack } from "./stack/apply.ts";
import { notedDependents } from "./stack/dependents-note.ts";
import { planStack } from "./stack/judge.ts";
import { memberOf } from "./stack/member.ts";
import { present } from "./stack/present.ts";
import type { UninstallOptions } from "./steps.ts";

export interface UninstallRequest extends Wanted, Omit<UninstallOptions, "namespace" | "all" | "emptied"> {
  /** The user's command without `--delete-namespace`. */
  sparingNamespace: string;
}

/** Judges the whole, shows it, and applies it until something does not go. Returns how that ended. */
export async function uninstall(
  cluster: Cluster,
  request: UninstallRequest,
  reporter: UninstallReporter,
): Promise<Ending> {
  const { client } = cluster;
  const { deleteNamespace: name, allIn, policy } = request;
  const uid = name && (await client.find(pathOf(namespaces, undefined, name)))?.metadata.uid;
  const named = await findTargets(cluster, request, reporter);
  const noted = request.withDependents ? await notedDependents(client, named) : [];
  const namespace: NamespaceToDelete | undefined = name
    ? {
        name,
        uid,
        targets: [...noted, ...named],
        all: allIn !== undefined,
        owned: [],
        earlier: [],
        mayStrand: policy.onStrand === "warn",
        commands: { with: request.again, sparingIt: request.sparingNamespace },
      }
    : undefined;
  // Only `--all` asks for a namespace that holds no release.
  if (named.length === 0 && !(allIn && name && !(await closedState(client, name)))) {
    if (allIn) reporter.progress({ type: "no-releases", namespace: allIn });
    return awaitEarlierDelete(cluster, namespace, request, reporter);
  }
  // Dependents are found by judging, and may have objects in the namespace. A release that has an owner is none.
  if (namespace && request.withDependents) namespace.owned = [...(await ownedReleases(client, namespace.name)).keys()];
  else if (namespace) await requireDisposable(client, namespace);

  const options: UninstallOptions = { ...request, namespace, all: allIn !== undefined };
  const members = await mapParallel([...noted, ...named], 4, (target) =>
    memberOf(client, target, policy, noted.includes(target)),
  );
  const stack = await planStack(cluster, members, options, (event) => reporter.progress(event));
  if (namespace && request.withDependents) {
    Object.assign(namespace, { targets: stack.members.map(({ target }) => target), owned: [] });
    await requireDisposable(client, namespace);
  }
  const ending = await present(client, stack, options, reporter);
  if (ending) return ending;
  const subject = allIn ? { name: "", namespace: allIn } : (request.subscription ?? named[0]?.release);
  return applyStack(cluster, stack, options, reporter, subject && backupFor(request, subject));
}

/** The records may have gone with the namespace of a killed run. Then only the wait is left. */
async function awaitEarlierDelete(
  cluster: Cluster,
  doomed: NamespaceToDelete | undefined,
  { policy }: UninstallRequest,
  reporter: UninstallReporter,
): Promise<Ending> {
  if (policy.dryRun) return "planned";
  if (!doomed || (await closedState(cluster.client, doomed.name)) !== "terminating") return "uninstalled";
  const namespace = await deleteNamespace(cluster, doomed, policy.timeoutSeconds ?? defaultTimeoutSeconds);
  if (namespace) reporter.progress({ type: "namespace-remains", namespace });
  return namespace ? "stuck" : "uninstalled";
}
