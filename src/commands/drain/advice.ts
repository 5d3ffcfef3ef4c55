import { unique } from "../../collections.ts";
import type { DeadWebhook } from "../../diagnose/webhooks.ts";
import type { Outcome } from "../../drain/outcome.ts";
import { narrowestWidening, type Remedy, remediesFor, topOf, type Widening } from "../../drain/remedies.ts";
import type { Client } from "../../kube/client.ts";
import { type ClosedState, closedState } from "../../kube/namespace-state.ts";
import type { Item } from "../../model/item.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { sameRelease } from "../../model/plan.ts";
import { findDependents } from "./dependents.ts";
import type { Target } from "./target.ts";

/** The engine's remedies, and those that take what only the client knows. */
export type Advice =
  | Remedy
  | { type: "add-dependents"; releases: ReleaseName[]; widening: Widening }
  | { type: "roll-back"; release: ReleaseName; revision: number }
  | { type: "no-way-back"; namespace: string; state: ClosedState; items: Item[] }
  | { type: "bypass-webhook"; dead: DeadWebhook };

type Ending = Pick<Outcome, "status" | "assessment" | "report">;

export interface AdviceOptions {
  target?: Target;
  /** For `uninstall`: the releases of the run, which are no dependents that could be added. */
  stack?: ReleaseName[];
}

/** The ways on that work in the state that things are in, the best first. */
export async function adviceFor(client: Client, outcome: Ending, options: AdviceOptions): Promise<Advice[]> {
  if (outcome.status === "blocked") return waysPastBlockers(client, outcome, options.stack);
  const remedies = remediesFor(outcome);
  const [first] = remedies;
  const items = outcome.report?.objects.map(({ item }) => item) ?? [];
  const home =
    first && ("operator" in first ? first.operator : first.type === "install-operator" ? items[0] : undefined);
  const state = home?.namespace && (await closedState(client, home.namespace));
  if (state) return [{ type: "no-way-back", namespace: home.namespace as string, state, items }];
  const stored = options.target?.stored;
  // Helm would put what names no namespace beside a record that lies elsewhere.
  if (first?.type === "restore-operator" && stored && stored.namespace === stored.targetNamespace)
    return [{ type: "roll-back", release: stored, revision: stored.revision }];
  const webhooks = (outcome.report?.webhooks ?? []).flatMap((evidence): Advice[] =>
    evidence.type === "dead-webhook" ? [{ type: "bypass-webhook", dead: evidence.dead }] : [],
  );
  return outcome.status === "stuck" ? [...remedies, ...webhooks] : remedies;
}

async function waysPastBlockers(client: Client, outcome: Ending, stack?: ReleaseName[]): Promise<Advice[]> {
  const { assessment } = outcome;
  const dependents = (await findDependents(client, assessment)).filter(
    ({ target: { release } }) => !stack?.some((one) => sameRelease(one, release)),
  );
  const theirs = new Set(dependents.flatMap(({ items }) => items));
  const remedies: Advice[] = remediesFor(outcome, (item) =>
    item.deployedBy?.deployer === "helm" ? theirs.has(item) : !item.keep,
  );
  const { left, ...widening } = narrowestWidening(assessment);
  const enough = left.length > 0 && left.every(({ item }) => theirs.has(topOf(assessment, item)));
  if (!stack || !enough) return remedies;
  const releases = unique(dependents.map(({ target }) => target.release));
  return remedies.toSpliced(1, 0, { type: "add-dependents", releases, widening });
}
