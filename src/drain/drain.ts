import { groupBy, mapParallel, unique } from "../collections.ts";
import { reportOn } from "../diagnose/stuck-report.ts";
import { messageOf } from "../failure.ts";
import { ApiError } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { remove } from "../kube/removal.ts";
import type { Item } from "../model/item.ts";
import type { KubeObject } from "../model/kube-object.ts";
import type { Plan } from "../model/plan.ts";
import { sleep } from "../sleep.ts";
import { type Assessment, assess } from "./decide/assess.ts";
import { dueOf } from "./decide/schedule.ts";
import { kindOf, serving } from "./decide/snapshot.ts";
import type { Judgement } from "./decide/verdict.ts";
import { DeleteHistory } from "./history.ts";
import { Lister } from "./observe/lister.ts";
import { Observer } from "./observe/observer.ts";
import type { DrainEvent, Outcome, Status } from "./outcome.ts";

export interface DrainOptions {
  /** In milliseconds since the epoch. The report may take `reportMs` longer. */
  deadline: number;
  signal?: AbortSignal;
  onEvent?: (event: DrainEvent) => void;
  /** Sees every object of the plan's kinds in full, at every look. */
  onObject?: (item: Item, object: KubeObject) => void;
  /** Runs before each round's deletes, and stops the run by throwing. Time spent here does not count. */
  beforeDeletes?: (assessment: Assessment) => Promise<void>;
}

const deleteWidth = 16;
const operatorWaitMs = 20_000;
const stallMs = 4000;
const reportMs = 8000;

export function drain(client: Client, plan: Plan, options: DrainOptions): Promise<Outcome> {
  return new Drain(client, plan, options).run();
}

/** Looks, judges, deletes what is due, waits, and looks again until nothing is left. */
class Drain {
  private readonly lister: Lister;
  private readonly observer: Observer;
  private readonly history = new DeleteHistory();
  private deadline: number;
  private assessment?: Assessment;
  private remaining: Judgement[] = [];
  private returning: Judgement[] = [];

  constructor(
    private readonly client: Client,
    private readonly plan: Plan,
    private readonly options: DrainOptions,
  ) {
    this.lister = new Lister(client, plan);
    this.observer = new Observer(client, plan, this.lister, options.onObject);
    this.deadline = options.deadline;
  }

  async run(): Promise<Outcome> {
    try {
      this.client.deadline = this.deadline;
      return await this.conclude(await this.rounds());
    } catch (error) {
      if (this.assessment && this.options.signal?.aborted) return await this.conclude("interrupted");
      // Retries end up to one pause before the deadline; what is left then deserves its report.
      const late = error instanceof ApiError && Date.now() > this.deadline - 2500;
      if (late && this.remaining.length > 0)
        return await this.conclude("stuck", `the last request failed: ${messageOf(error)}`);
      throw error;
    } finally {
      this.client.deadline = Number.POSITIVE_INFINITY;
    }
  }

  private async rounds(): Promise<Status> {
    let operatorDeadline: number | undefined;
    for (let round = 0; ; round++) {
      const started = Date.now();
      const assessment = await this.look();
      const lookMs = Date.now() - started;
      if (assessment.harms.some(({ blocks }) => blocks)) return "blocked";
      if (this.plan.policy.dryRun) return "planned";
      if (this.returning.some(({ item, hangs }) => hangs || this.history.hungBefore(item))) return "stuck";
      if (this.remaining.length === 0) return "drained";
      if (Date.now() >= this.deadline) return "stuck";

      if (this.unserved(assessment).length > 0) {
        if (operatorDeadline === undefined) this.options.onEvent?.({ type: "awaiting-operator" });
        operatorDeadline ??= Date.now() + operatorWaitMs;
        // Once objects are marked, the only good end is the operator's return, so that gets all the time there is.
        if (this.history.deleted.size === 0 && Date.now() + 1000 >= Math.min(operatorDeadline, this.deadline))
          return "no-operator";
        await this.pause(1000);
        continue;
      }
      const asked = Date.now();
      await this.options.beforeDeletes?.(assessment);
      this.deadline += Date.now() - asked;
      this.client.deadline = this.deadline;
      // What was confirmed a while ago may have changed since.
      if (Date.now() - asked > 2000 + lookMs) continue;
      const due = dueOf(this.remaining, assessment.schedule);
      await this.deleteAll(due, round);
      await this.waitFor(due, assessment, Math.max(stallMs, 5 * lookMs));
    }
  }

  private async look(): Promise<Assessment> {
    const { history } = this;
    const assessment = assess(this.plan, await this.observer.look(), history.departed);
    const targets = groupBy(
      assessment.going,
      ({ item, verdict }) => verdict === "delete" && history.keepsReturning(item),
    );
    this.assessment = assessment;
    this.returning = targets.get(true) ?? [];
    const abandoned = new Set(this.returning.map(({ item }) => item.uid));
    this.remaining = (targets.get(false) ?? []).filter(({ item }) => !abandoned.has(item.controller ?? ""));
    for (const { item, goesWith } of this.remaining) history.departed.set(item.uid, goesWith);
    return assessment;
  }

  /** Objects with a finalizer whose operator has no ready pod. Deleting them would only mark them. */
  private unserved({ snapshot }: Assessment): Judgement[] {
    return this.remaining.filter(({ item, hangs }) => {
      const expected = this.plan.operators.some(({ id }) => kindOf(this.plan, item)?.operators.includes(id));
      return (
        hangs &&
        expected &&
        !serving(this.plan, [...snapshot.operators, ...snapshot.peers], item).some(({ ready }) => ready)
      );
    });
  }

  private async deleteAll(due: Judgement[], round: number): Promise<void> {
    const { history } = this;
    const todo = due.filter(({ item, verdict }) => verdict === "delete" && !item.terminating);
    const fresh = todo.filter(({ item }) => !history.refusals.has(item.uid));
    for (const [resource, { length }] of groupBy(fresh, ({ item }) => item.resource)) {
      this.options.onEvent?.({ type: "deleting", resource, count: length });
    }
    await mapParallel(todo, deleteWidth, async (target) => {
      if (Date.now() >= this.deadline) return;
      try {
        // If it is gone or replaced, the next look judges what is there now.
        if (await remove(this.client, this.lister.pathTo(target.item), target.item.uid))
          history.recordDelete(target, round);
      } catch (error) {
        // A webhook may refuse only while something else exists, so the next round asks again.
        if (!(error instanceof ApiError && error.fromWebhook)) throw error;
        history.refusals.set(target.item.uid, `the delete was refused: ${error.detail}`);
      }
    });
  }

  /** Returns when all that was due is gone, when another kind's turn has come, or after a stall. */
  private async waitFor(due: Judgement[], { schedule }: Assessment, patienceMs: number): Promise<void> {
    const awaited = new Set(due);
    let left = due;
    let progressAt = Date.now();
    for (
      let pauseMs = 25;
      Date.now() < Math.min(this.deadline, progressAt + patienceMs);
      pauseMs = Math.min(pauseMs * 1.5, 1000)
    ) {
      const started = Date.now();
      const present = await this.observer.present(unique(left.map(({ item }) => item.resource)));
      const before = left.length;
      left = left.filter(({ item }) => present.has(item.uid));
      this.remaining = this.remaining.filter((target) => !awaited.has(target) || present.has(target.item.uid));
      if (left.length === 0 || dueOf(this.remaining, schedule).some((target) => !awaited.has(target))) return;
      if (left.length < before) progressAt = Date.now();
      const resources = [...groupBy(left, ({ item }) => item.resource)].map(([resource, { length }]) => ({
        resource,
        left: length,
      }));
      this.options.onEvent?.({ type: "waiting", resources, later: this.remaining.length - left.length });
      // Listing competes with the operator for the API server, so a slow list earns a longer pause.
      await this.pause(Math.max(pauseMs, Date.now() - started));
    }
  }

  private pause(ms: number): Promise<void> {
    return sleep(Math.max(0, Math.min(ms, this.deadline - Date.now())), undefined, { signal: this.options.signal });
  }

  private async conclude(status: Status, note?: string): Promise<Outcome> {
    const { history } = this;
    const assessment = this.assessment as Assessment;
    const outcome = {
      status,
      assessment,
      deleted: history.deleted.size,
      returning: this.returning.map(({ item }) => item),
    };
    if (status !== "stuck" && status !== "no-operator") return outcome;
    const due = status === "stuck" ? dueOf(this.remaining, assessment.schedule) : this.unserved(assessment);
    const left = [...this.returning, ...due].map(({ item }) => ({
      item,
      path: this.lister.pathTo(item),
      note: history.keepsReturning(item)
        ? `it keeps coming back, created by ${item.creator ?? "an unknown client"}`
        : (history.refusals.get(item.uid) ?? note),
    }));
    this.client.deadline = Date.now() + reportMs;
    return {
      ...outcome,
      report: await reportOn(
        this.client,
        this.plan,
        assessment.snapshot.operators,
        left,
        this.remaining.length - due.length,
      ),
    };
  }
}
