import { unique } from "../../../collections.ts";
import { isBuiltInGroup } from "../../../detect/kinds/api-groups.ts";
import type { Client } from "../../../kube/client.ts";
import { closedState } from "../../../kube/namespace-state.ts";
import { scan } from "../../../kube/scan.ts";
import { allKinds } from "../../../kube/served-kinds.ts";
import { isBuiltInFinalizer } from "../../../model/finalizer.ts";
import type { Item } from "../../../model/item.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { isSomeoneElse } from "../../../model/owner.ts";
import { defaultTimeoutSeconds, type Plan, type PlannedKind, type Policy, planVersion } from "../../../model/plan.ts";
import { olmGroup } from "../../../olm/resources.ts";
import { ownOnly } from "../../drain/engine-plan.ts";
import { liveCrds } from "../../drain/live-crds.ts";
import type { EarlyDrain } from "../stack/early-drain.ts";
import { kindsServedBy, type Member, ownerFor } from "../stack/member.ts";
import type { NamespaceToDelete } from "./disposable.ts";
import { requireAllSeen } from "./disposable.ts";

export interface ForeignDrains {
  /** Before the operators of the stack drain. It leaves their releases' objects, which they may need. */
  first: EarlyDrain;
  last: EarlyDrain;
  /** The objects that the two are for. */
  uids: string[];
}

/** Controllers put finalizers on these too, and no finalizer needs them as it needs an account or a Secret. */
const routes = ["ingresses.networking.k8s.io", "services"];

/** Deleting one of these uninstalls a release, perhaps an operator that has not drained yet. */
const deployers = /\.(toolkit\.fluxcd\.io|argoproj\.io|helm\.cattle\.io)$/;

/** The drains for what operators outside the stack have to finalize in the namespace. Nothing if there is no such object. */
export async function foreignDrainsOf(
  client: Client,
  doomed: NamespaceToDelete,
  stack: Member[],
  wishes: Partial<Policy>,
): Promise<ForeignDrains | undefined> {
  const { name: namespace } = doomed;
  // Kubernetes has deleted all there already.
  if (await closedState(client, namespace)) return undefined;
  const seenTo = unique(
    stack.flatMap((member) => [
      ...kindsServedBy(member),
      ...member.engine.plan.kinds.flatMap(({ resource, role }) => (role === "excluded" ? resource : [])),
    ]),
  );
  const isForeign = (resource: string): boolean => {
    const { group } = splitResource(resource);
    return !seenTo.includes(resource) && group !== olmGroup && (routes.includes(resource) || !isBuiltInGroup(group));
  };
  const { kinds } = await allKinds(client);
  const { found, readFailures } = await scan(
    client,
    kinds.filter(({ resource }) => isForeign(resource)),
    namespace,
    () => true,
  );
  requireAllSeen(doomed, readFailures);
  const held = found.filter(({ object }) => object.metadata.finalizers?.some((name) => !isBuiltInFinalizer(name)));
  if (held.length === 0) return undefined;

  // Those without a finalizer may own one that has, or tell the order.
  const resources = unique(
    [...held, ...found.filter(({ kind }) => !routes.includes(kind.resource))].map(({ kind }) => kind.resource),
  );
  const custom = resources.filter((resource) => !routes.includes(resource));
  const ordered = ownOnly(custom, await liveCrds(client, custom), namespace);
  const planned = resources.map(
    (resource): PlannedKind => ({
      ...ordered.find((kind) => kind.resource === resource),
      resource,
      role: "own",
      operators: [],
      external: true,
    }),
  );
  const watched = (resource: string): PlannedKind => ({ resource, role: "excluded", operators: [] });
  const drainOf = (kinds: PlannedKind[], releases: Member[]): EarlyDrain => ({
    name: { type: "namespace", namespace },
    engine: { plan: planOf(namespace, kinds, stack, wishes), faults: [] },
    foresight: {
      adopt: (item: Item) =>
        item.namespace === namespace && releases.some((member) => !isSomeoneElse(item.deployedBy, ownerFor(member)))
          ? { ...item, deployedBy: undefined }
          : item,
    },
  });
  return {
    first: drainOf(
      [...planned.filter(({ resource }) => !deployers.test(resource)), ...seenTo.map(watched)],
      stack.filter((member) => kindsServedBy(member).length === 0),
    ),
    last: drainOf(planned, stack),
    uids: held.flatMap(({ object }) => object.metadata.uid ?? []),
  };
}

function planOf(namespace: string, kinds: PlannedKind[], stack: Member[], wishes: Partial<Policy>): Plan {
  const timeouts = stack.map(({ engine }) => engine.plan.policy.timeoutSeconds);
  return {
    version: planVersion,
    release: { name: "", namespace },
    operators: [],
    kinds,
    carriers: [],
    record: { source: "helm", deleted: [], hook: [], kept: stack.flatMap(({ engine }) => engine.plan.record.kept) },
    emptied: namespace,
    policy: {
      scope: "namespace",
      purge: false,
      includeOlder: false,
      onStrand: wishes.onStrand ?? "abort",
      olderOnlyWarns: false,
      dryRun: wishes.dryRun ?? false,
      timeoutSeconds: wishes.timeoutSeconds ?? (timeouts.length > 0 ? Math.max(...timeouts) : defaultTimeoutSeconds),
    },
  };
}
