import { setTimeout as sleep } from "node:timers/promises";
import { groupBy, mapParallel } from "../collections.ts";
import type { Evidence } from "../diagnose/evidence.ts";
import { ApiError } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import type { Plan } from "../model/plan.ts";
import type { Assessment } from "./decide/assess.ts";
import { serversOf, unservedAmong } from "./decide/readiness.ts";
import { dueOf } from "./decide/schedule.ts";
import type { Judgement } from "./decide/verdict.ts";
import { deleteJudged } from "./delete-judged.ts";
import { DeleteHistory } from "./history.ts";
import { Observer, type ObserverOptions } from "./observe/observer.ts";
import type { DrainEvent, Look, Outcome, Status } from "./outcome.ts";
import { reportLeft } from "./report-left.ts";

export interface DrainOptions extends ObserverOptions {
  /** In milliseconds since the epoch. The report may take `reportMs` longer. */
  deadline: number;
  signal?: AbortSignal;
  onEvent?: (event: DrainEvent) => void;
  /** What `previewDrain` saw. While it is fresh, it saves the first look. */
  preview?: Look;
  /** Runs before each round's deletes, and stops the run by throwing. Time spent here does not count. */
  beforeDeletes?: (assessment: Assessment) => Promise<void>;
}

const deleteWidth = 16;
const stoppedWaitMs = 20_000;
const stallMs = 4000;
const reportMs = 8000;
const freshMs = 2000;

/** Goes as far as a drain does before its first delete, and changes nothing. */
export function previewDrain(client: Client, plan: Plan, options: DrainOptions): Promise<Outcome> {
  return new Drain(client, plan, options).run(false);
}

export function drain(client: Client, plan: Plan, options: DrainOptions): Promise<Outcome> {
  return new Drain(client, plan, options).run(!plan.policy.dryRun);
}

/** What was seen a while ago may have changed since. */
export function isFresh({ endedAt, tookMs }: Look): boolean {
  return Date.now() - endedAt <= freshMs + tookMs;
}

/** Looks, judges, deletes what is due, waits, and looks again until nothing is left. */
class Drain {
  private readonly observer: Observer;
  private readonly history = new DeleteHistory();
  private deadline: number;
  private operatorDeadline?: number;
  private last?: Look;
  private remaining: Judgement[] = [];
  private returning: Judgement[] = [];

  constructor(
    private readonly client: Client,
    private readonly plan: Plan,
    private readonly options: DrainOptions,
  ) {
    this.observer = new Observer(plan, options, options.preview?.assessment);
    this.deadline = options.deadline;
  }

  async run(deletes: boolean): Promise<Outcome> {
    try {
      return await this.conclude(await (deletes ? this.rounds() : this.awaitWork()));
    } catch (error) {
      if (this.last && this.options.signal?.aborted) return await this.conclude("interrupted");
      // Retries end up to one pause before the deadline; what is left then deserves its report.
      const late = error instanceof ApiError && Date.now() > this.deadline - 2500;
      if (late && this.remaining.length > 0)
        return await this.conclude(this.timedOut(), { type: "request-failed", message: error.message });
      throw error;
    }
  }

  private clientUntil(deadline: number): Client {
    return this.client.within({ deadline, signal: this.options.signal });
  }

  private async rounds(): Promise<Status> {
    for (let round = 0; ; round++) {
      const status = await this.awaitWork();
      if (status !== "planned") return status;
      const look = this.last as Look;
      const asked = Date.now();
      await this.options.beforeDeletes?.(look.assessment);
      this.deadline += Date.now() - asked;
      if (!isFresh(look)) continue;
      const due = dueOf(this.remaining, look.assessment.schedule);
      if (!(await this.deleteAll(due, round))) continue;
      await this.waitFor(due, look.assessment, Math.max(stallMs, 5 * look.tookMs));
    }
  }

  /** Looks until the drain is over, or until there is something to delete and an operator to finalize it. */
  private async awaitWork(): Promise<Status> {
    for (;;) {
      const assessment = await this.look();
      if (assessment.harms.some(({ blocks }) => blocks)) return "blocked";
      if (this.plan.policy.dryRun) return "planned";
      if (this.returning.some(({ item, hangs }) => hangs || this.history.hungBefore(item))) return "stuck";
      if (this.remaining.length === 0) return "drained";
      if (Date.now() >= this.deadline) return this.timedOut();
      const unserved = unservedAmong(this.plan, assessment.snapshot, this.remaining);
      if (unserved.length === 0) return "planned";

      if (this.operatorDeadline === undefined) this.options.onEvent?.({ type: "awaiting-operator" });
      this.operatorDeadline ??= Date.now() + stoppedWaitMs;
      const starting = unserved.every(({ item }) =>
        serversOf(this.plan, assessment.snapshot, item).some(({ stopped }) => !stopped),
      );
      const giveUpAt = Math.min(starting ? this.deadline : this.operatorDeadline, this.deadline);
      // Once objects are terminating, the only good end is the operator's return, so that gets all the time there is.
      if (this.history.deleted.size === 0 && Date.now() + 1000 >= giveUpAt) return "no-operator";
      await this.pause(1000);
    }
  }

  /** A drain that has only waited for its operator is refused, also when the time runs out in the middle of a look. */
  private timedOut(): Status {
    const onlyWaited =
      this.history.deleted.size === 0 &&
      unservedAmong(this.plan, (this.last as Look).assessment.snapshot, this.remaining).length > 0;
    return onlyWaited ? "no-operator" : "stuck";
  }

  private async look(): Promise<Assessment> {
    const { history } = this;
    const { preview } = this.options;
    this.last = !this.last && preview && isFresh(preview) ? preview : await this.lookAnew();
    const { assessment } = this.last;
    const going = groupBy(
      assessment.going,
      ({ item, verdict }) => verdict === "delete" && history.keepsReturning(item),
    );
    this.returning = going.get(true) ?? [];
    const abandoned = new Set(this.returning.map(({ item }) => item.uid));
    this.remaining = (going.get(false) ?? []).filter(({ item }) => !abandoned.has(item.controller ?? ""));
    for (const { item, goesWith } of this.remaining) history.departed.set(item.uid, goesWith);
    for (const { item, reason } of assessment.judgements)
      if (reason.type === "orphaned") history.orphaned.add(item.uid);
    return assessment;
  }

  private async lookAnew(): Promise<Look> {
    const started = Date.now();
    const assessment = await this.observer.look(this.clientUntil(this.deadline), this.history, this.last !== undefined);
    return { assessment, endedAt: Date.now(), tookMs: Date.now() - started };
  }

  /** False if an object has changed, so that it has to be judged anew. */
  private async deleteAll(due: Judgement[], round: number): Promise<boolean> {
    const { history } = this;
    const todo = due.filter(({ item, verdict }) => verdict === "delete" && !item.terminating);
    const fresh = todo.filter(({ item }) => !history.refusals.has(item.uid));
    for (const [resource, { length }] of groupBy(fresh, ({ item }) => item.resource)) {
      this.options.onEvent?.({ type: "deleting", resource, count: length });
    }
    const client = this.clientUntil(this.deadline);
    let unchanged = true;
    await mapParallel(todo, deleteWidth, async (target) => {
      if (Date.now() >= this.deadline) return;
      try {
        const result = await deleteJudged(client, target.item, this.plan.policy.orphan);
        if (result === "deleted") history.recordDelete(target, round);
        if (result === "changed") unchanged = false;
      } catch (error) {
        // A webhook may refuse only while something else exists, so the next round asks again.
        if (!(error instanceof ApiError && error.refusedBy)) throw error;
        history.refusals.set(target.item.uid, error.detail);
      }
    });
    return unchanged;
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
      const present = await this.observer.present(
        this.clientUntil(this.deadline),
        left.map(({ item }) => item),
      );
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

  private async conclude(status: Status, failure?: Evidence): Promise<Outcome> {
    const { history, plan } = this;
    const { assessment, endedAt, tookMs } = this.last as Look;
    const returning = this.returning.map(({ item }) => item);
    const outcome = { status, assessment, endedAt, tookMs, deleted: history.deleted.size, returning };
    if (status !== "stuck" && status !== "no-operator") return outcome;
    const due =
      status === "stuck"
        ? dueOf(this.remaining, assessment.schedule)
        : unservedAmong(plan, assessment.snapshot, this.remaining);
    const left = [...this.returning, ...due].map(({ item }) => {
      const seen = history.evidenceOn(item) ?? failure;
      return { item, evidence: seen ? [seen] : [] };
    });
    const client = this.clientUntil(Date.now() + reportMs);
    const untouched = this.remaining.length - due.length;
    return { ...outcome, report: await reportLeft(client, plan, assessment.snapshot, left, untouched) };
  }
}
