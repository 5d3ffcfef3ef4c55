import { mapParallel } from "../../../collections.ts";
import { describeReadFailures, firstLines } from "../../../diagnose/messages.ts";
import { exitCodes, Failure } from "../../../failure.ts";
import { listReleases } from "../../../helm/releases.ts";
import type { Client } from "../../../kube/client.ts";
import type { ServedKind } from "../../../kube/discovery.ts";
import { namespaces, pathOf } from "../../../kube/paths.ts";
import type { ReadFailure } from "../../../kube/read-failure.ts";
import { type ListedObject, scan } from "../../../kube/scan.ts";
import { allKinds } from "../../../kube/served-kinds.ts";
import { displayName, nameOf, type OwnerReference, splitResource } from "../../../model/kube-object.ts";
import { groupOf } from "../../../model/manifest.ts";
import type { ReleaseRecord } from "../../../model/record.ts";
import { recordedIn } from "../../drain/removed-earlier.ts";
import { recordOf, type Target } from "../../drain/target.ts";
import { type LeftoverSearch, strandedBy } from "../leftover-search.ts";
import { type Claim, claimOn, describeClaim, describeWayPast } from "./claims.ts";
import { ownedReleases, withoutRecord } from "./owned-releases.ts";
import { strandedElsewhere } from "./unreleased-operators.ts";

/** The namespace of `--delete-namespace`, as it was when the run began. */
export interface NamespaceToDelete {
  name: string;
  uid?: string;
  /** What the run removes, there or elsewhere. */
  targets: Target[];
  /** Every release of it is wanted. */
  all: boolean;
  /** Its releases that need no uninstall: their record goes with an owner, or has gone. Each look adds to them. */
  owned: string[];
  /** Of the targets that are gone already. */
  earlier: LeftoverSearch[];
  /** Whether objects elsewhere may lose an operator that runs there. */
  mayStrand: boolean;
  /** The user's command with these words added, and without `--delete-namespace`. */
  commands: { with(...words: string[]): string; sparingIt: string };
}

function refusal({ name, commands }: NamespaceToDelete, cause: string, { way = "", late = false } = {}): Failure {
  return new Failure(
    `refusing to delete namespace ${name}: ${cause}`,
    [
      `${late ? "The namespace stays" : "Nothing was deleted"}.`,
      ...(way ? [`- ${way}`] : []),
      `- to uninstall without deleting the namespace: ${commands.sparingIt}`,
    ].join("\n"),
    exitCodes.refused,
  );
}

/** The namespace controller could not empty it either. */
export function requireAllSeen(doomed: NamespaceToDelete, unseen: ReadFailure[], late = false): void {
  if (unseen.length > 0) throw refusal(doomed, describeReadFailures(unseen).join("; "), { late });
}

/**
 * Refuses unless all that is in the namespace may go with its targets. With `removed` they are gone: then no release may
 * be left, and nothing that bears their operators' finalizers.
 */
export async function requireDisposable(
  client: Client,
  doomed: NamespaceToDelete,
  removed?: LeftoverSearch[],
): Promise<void> {
  const { name: namespace, uid, targets, commands } = doomed;
  const late = removed !== undefined;
  const refuse = (cause: string, way?: string): never => {
    throw refusal(doomed, cause, { way, late });
  };
  if (/^(default$|kube-|openshift(-|$))/.test(namespace)) refuse("it is the cluster's own");
  const inside = targets.filter(({ stored }) => stored?.namespace === namespace);
  const elsewhere = inside.find(({ release }) => release.namespace !== namespace)?.release;
  if (elsewhere) refuse(`it holds only the record of ${elsewhere.name}, which is installed in ${elsewhere.namespace}`);
  const itself = await client.find(pathOf(namespaces, undefined, namespace));
  if (!itself) return;
  if (itself.metadata.uid !== uid) refuse("it has been deleted and created again since this run began");

  const records = targets.map(recordOf);
  const { kinds, readFailures } = await allKinds(client);
  const others = (await listReleases(namespace))
    .map(({ name }) => name)
    .filter((name) => late || !inside.some(({ release }) => release.name === name));
  const owners = others.length > 0 ? await ownedReleases(client, namespace) : undefined;
  const staying = others.filter((name) => !owners?.get(name)?.every((owner) => goes(owner, kinds, records)));
  if (staying.length > 0)
    refuse(`it holds another release: ${staying.join(", ")}`, `to uninstall that too: ${commands.with(...staying)}`);
  const contents = await scan(client, kinds, namespace, () => true);
  doomed.owned.push(...others, ...(doomed.all ? withoutRecord(namespace, contents.found) : []));

  // If it is being deleted already, there is only the wait left.
  const open = !itself.metadata.deletionTimestamp;
  const stranded = await mapParallel(open ? (removed ?? []) : [], 1, (search) => strandedBy(client, search));
  const owned = doomed.owned.map((name) => ({ name, namespace }));
  const claim = (listed: ListedObject): Claim | undefined =>
    claimOn(listed, targets, records, owned) ??
    (stranded.some((test) => test(listed)) ? { type: "would-hang" } : undefined);
  const claimed = [
    ...contents.found,
    ...kinds.flatMap((kind) => (kind.resource === "namespaces" ? [{ kind, object: itself }] : [])),
  ].flatMap((listed) => {
    const found = claim(listed);
    return found ? [{ ...listed, claim: found }] : [];
  });
  const [first] = claimed;
  if (first)
    refuse(
      firstLines(claimed, ({ object, claim }) => `${displayName(nameOf(object))} ${describeClaim(claim)}`).join("; "),
      await describeWayPast(client, first, first.claim, commands.with),
    );
  requireAllSeen(doomed, [...readFailures, ...contents.readFailures], late);

  const lost =
    open && !doomed.mayStrand ? await strandedElsewhere(client, namespace, contents.found, { kinds, records }) : [];
  if (lost[0])
    refuse(
      `${displayName(lost[0].operator)} runs there, and alone can finalize ${firstLines(lost, ({ item }) => displayName(item)).join(", ")}`,
      `leave them without an operator: ${commands.with("--on-strand", "warn")}`,
    );
}

/** An owner in the namespace goes with that at the latest. One of the whole cluster goes only if Helm deletes it. */
function goes(owner: OwnerReference, kinds: ServedKind[], records: ReleaseRecord[]): boolean {
  const group = groupOf(owner);
  const kind = kinds.find((one) => one.kind === owner.kind && splitResource(one.resource).group === group);
  return kind?.namespaced !== false || recordedIn(records)(group, owner);
}
