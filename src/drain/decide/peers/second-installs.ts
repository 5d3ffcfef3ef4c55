import { splitResource } from "../../../model/kube-object.ts";
import { type Operator, type Peer, reaches, type Sibling } from "../../../model/operator.ts";
import { type Owner, sameOwner } from "../../../model/owner.ts";
import { allowing, allows, type Grant } from "../../../model/rbac.ts";

/** A rule that a binding in the cluster gives. */
export interface LiveGrant extends Grant {
  /** Each as Kubernetes names a user or a group. */
  subjects: string[];
  /** Helm deletes its role or its binding. */
  released: boolean;
  /** It comes by a role that people are given too, such as `edit`. */
  general: boolean;
}

/** A workload that the plan does not name, with its rights. */
export interface Contender {
  operator: Operator;
  grants: LiveGrant[];
  /** Helm deletes its account. */
  accountGoes: boolean;
  /** It says that it is the release's, and nothing proves that Helm leaves it. */
  mayGo: boolean;
  leaving: boolean;
  sibling?: Sibling;
}

/** What is known of the release's own operators. */
export interface Incumbent {
  owner: Owner;
  programs: string[];
  grants: Grant[];
  /** Some roles or bindings could not be read. */
  partial: boolean;
}

/**
 * What a workload is for one kind: a `peer` that outlives the release, an `operator` of the release that the plan does
 * not name, both if that is in doubt, or neither.
 */
export function standingOf(
  { operator, grants: all, accountGoes, mayGo, leaving, sibling }: Contender,
  resource: string,
  incumbent: Incumbent,
): { peer?: Peer; operator?: Operator } {
  const twin = incumbent.programs.includes(operator.program);
  const { group } = splitResource(resource);
  // Leave to do anything, as a deployer or a backup agent has it, makes no operator of another program.
  const grants = all.filter(({ apiGroups, general }) => twin || (apiGroups.includes(group) && !general));
  const writes = (rules: Grant[], part = ""): Grant[] => allowing(rules, resource + part, "update", "patch");
  const reports = (rules: Grant[]): boolean =>
    [...writes(rules, "/status"), ...writes(rules, "/finalizers")].length > 0;
  const reachingBy = (rules: Grant[]): Operator | undefined => {
    const places = writes(rules).map(({ namespace }) => namespace);
    if (places.length === 0 || !allows(rules, resource, "list", "watch")) return undefined;
    const everywhere = places.includes(undefined);
    const reach = everywhere ? operator.reach : (places as string[]).filter((place) => reaches(operator, place));
    return { ...operator, reach, serves: { resource, everywhere } };
  };

  const lasting = accountGoes ? [] : grants.filter(({ released }) => !released);
  const unread = incumbent.partial && (twin || mayGo) && !accountGoes && grants.length === 0;
  const guessed = unread ? { ...operator, serves: { resource, everywhere: true } } : undefined;
  const after = reachingBy(lasting) ?? guessed;
  const ours = sameOwner(operator.deployedBy, incumbent.owner);
  // A console may write a kind too, but only a controller has reason to write its status.
  const proven = !unread && !mayGo && (twin || reports(lasting) || !reports(incumbent.grants));
  return {
    peer: after && {
      ...after,
      doubt: leaving ? "leaving" : proven ? undefined : "unproven",
      sibling: sibling && { ...sibling, proven },
    },
    operator: ours && (mayGo || !after) ? (reachingBy(grants) ?? guessed) : undefined,
  };
}
