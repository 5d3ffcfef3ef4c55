import { setTimeout as sleep } from "node:timers/promises";
import { groupBy } from "../collections.ts";
import type { Evidence } from "../diagnose/evidence.ts";
import { ApiError } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import type { Plan } from "../model/plan.ts";
import type { Assessment } from "./decide/assess.ts";
import { serversOf, unservedAmong } from "./decide/readiness.ts";
import { dueOf } from "./decide/schedule.ts";
import type { Judgement } from "./decide/verdict.ts";
import { deleteDue } from "./delete-due.ts";
import { DeleteHistory } from "./history.ts";
import { LookBudget } from "./look-budget.ts";
import { type Narrowing, Observer, type ObserverOptions } from "./observe/observer.ts";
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

const stoppedWaitMs = 20_000;
const stallMs = 4000;
const reportMs = 8000;
const freshMs = 2000;
const fullLookEveryMs = 120_000;
const mostKindsPolled = 3;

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
  readonly #observer: Observer;
  readonly #history = new DeleteHistory();
  #deadline: number;
  #operatorDeadline?: number;
  #last?: Look;
  #fullAt = 0;
  #budget?: LookBudget;
  /** How long the last step's objects were seen to stay. */
  #lagMs = 0;
  #remaining: Judgement[] = [];
  #returning: Judgement[] = [];

  constructor(
    private readonly client: Client,
    private readonly plan: Plan,
    private readonly options: DrainOptions,
  ) {
    this.#observer = new Observer(plan, options, options.preview?.assessment);
    this.#deadline = options.deadline;
  }

  async run(deletes: boolean): Promise<Outcome> {
    try {
      return await this.#conclude(await (deletes ? this.#rounds() : this.#awaitWork()));
    } catch (error) {
      if (this.#last && this.options.signal?.aborted) return await this.#conclude("interrupted");
      // Retries end up to one pause before the deadline; what is left then deserves its report.
      const late = error instanceof ApiError && Date.now() > this.#deadline - 2500;
      if (late && this.#remaining.length > 0)
        return await this.#conclude(this.#timedOut(), { type: "request-failed", message: error.message });
      throw error;
    }
  }

  #clientUntil(deadline: number): Client {
    return this.client.within({ deadline, signal: this.options.signal });
  }

  async #rounds(): Promise<Status> {
    const before = this.client.requests;
    let due: Judgement[] | undefined;
    for (;;) {
      const reads = this.client.requests - before - this.#history.deleted.size;
      if (!(due && this.#budget?.isSpent(reads, this.#remaining) && (await this.#glance(due, this.#budget)))) {
        const status = await this.#awaitWork();
        if (status !== "planned") return status;
      }
      const look = this.#last as Look;
      this.#budget ??= new LookBudget(look);
      const asked = Date.now();
      await this.options.beforeDeletes?.(look.assessment);
      this.#deadline += Date.now() - asked;
      due = isFresh(look) ? dueOf(this.#remaining, look.assessment.schedule) : undefined;
      const client = this.#clientUntil(this.#deadline);
      if (due && (await deleteDue(client, this.plan, due, this.#history, this.#deadline, this.options.onEvent)))
        await this.#waitFor(due, look, this.#budget.large);
    }
  }

  /**
   * Looks only around the step that was `done` and the next, and says whether that may go ahead. Anything unexpected
   * is left to a full look, so this never ends a drain, and never adds an object to it.
   */
  async #glance(done: Judgement[], budget: LookBudget): Promise<boolean> {
    let { assessment } = this.#last as Look;
    const known = new Set(assessment.going.map(({ item }) => item.uid));
    const around = (): string[] => budget.kindsAround(dueOf(this.#remaining, assessment.schedule), assessment);
    while (Date.now() < Math.min(this.#deadline, this.#fullAt + fullLookEveryMs)) {
      const kinds = [...around(), ...done.map(({ item }) => item.resource)];
      assessment = await this.#look({ kinds, earlier: assessment.snapshot });
      const expected =
        !this.#endOf(assessment) &&
        assessment.going.every(({ item }) => known.has(item.uid)) &&
        unservedAmong(this.plan, assessment.snapshot, this.#remaining).length === 0;
      if (!expected) break;
      if (around().every((kind) => kinds.includes(kind))) return true;
    }
    return false;
  }

  #endOf({ harms }: Assessment): Status | undefined {
    if (harms.some(({ blocks }) => blocks)) return "blocked";
    if (this.plan.policy.dryRun) return "planned";
    if (this.#returning.some(({ item, hangs }) => hangs || this.#history.hungBefore(item))) return "stuck";
    if (this.#remaining.length === 0) return "drained";
    return Date.now() >= this.#deadline ? this.#timedOut() : undefined;
  }

  /** Looks until the drain is over, or until there is something to delete and an operator to finalize it. */
  async #awaitWork(): Promise<Status> {
    for (;;) {
      const assessment = await this.#look();
      this.#fullAt = Date.now();
      const end = this.#endOf(assessment);
      if (end) return end;
      const unserved = unservedAmong(this.plan, assessment.snapshot, this.#remaining);
      if (unserved.length === 0) return "planned";

      if (this.#operatorDeadline === undefined) this.options.onEvent?.({ type: "awaiting-operator" });
      this.#operatorDeadline ??= Date.now() + stoppedWaitMs;
      const starting = unserved.every(({ item }) =>
        serversOf(this.plan, assessment.snapshot, item).some(({ stopped }) => !stopped),
      );
      const giveUpAt = Math.min(starting ? this.#deadline : this.#operatorDeadline, this.#deadline);
      // Once objects are terminating, the only good end is the operator's return, so that gets all the time there is.
      if (this.#history.deleted.size === 0 && Date.now() + 1000 >= giveUpAt) return "no-operator";
      await this.#pause(1000);
    }
  }

  /** A drain that has only waited for its operator is refused, also when the time runs out in the middle of a look. */
  #timedOut(): Status {
    const onlyWaited =
      this.#history.deleted.size === 0 &&
      unservedAmong(this.plan, (this.#last as Look).assessment.snapshot, this.#remaining).length > 0;
    return onlyWaited ? "no-operator" : "stuck";
  }

  async #look(narrow?: Narrowing): Promise<Assessment> {
    const { preview } = this.options;
    this.#last = !this.#last && preview && isFresh(preview) ? preview : await this.#lookAnew(narrow);
    const { assessment } = this.#last;
    [this.#remaining, this.#returning] = this.#history.recordLook(assessment);
    return assessment;
  }

  async #lookAnew(narrow?: Narrowing): Promise<Look> {
    const client = this.#clientUntil(this.#deadline);
    const before = client.requests;
    const started = Date.now();
    const assessment = await this.#observer.look(client, this.#history, this.#last !== undefined, narrow);
    return { assessment, endedAt: Date.now(), tookMs: Date.now() - started, requests: client.requests - before };
  }

  /** Returns when all that was due is gone, after a stall, or in a small drain when another kind's turn has come. */
  async #waitFor(due: Judgement[], { assessment, tookMs }: Look, large: boolean): Promise<void> {
    const awaited = new Set(due);
    const began = Date.now();
    let left = due;
    let pauseMs = 25;
    if (large) {
      // An operator takes about as long for one step as for the last.
      await this.#pause(this.#lagMs);
      pauseMs += this.#lagMs / 4;
      this.#lagMs /= 2;
    }
    let progressAt = Date.now();
    while (Date.now() < Math.min(this.#deadline, progressAt + Math.max(stallMs, 5 * tookMs))) {
      const started = Date.now();
      const kinds = [...groupBy(left, ({ item }) => item.resource).values()];
      const asked = (large ? kinds.slice(0, mostKindsPolled) : kinds).flat();
      const items = asked.map(({ item }) => item);
      const present = await this.#observer.present(this.#clientUntil(this.#deadline), items);
      const gone = new Set(asked.filter(({ item }) => !present.has(item.uid)));
      left = left.filter((target) => !gone.has(target));
      this.#remaining = this.#remaining.filter((target) => !gone.has(target));
      if (left.length === 0) return;
      if (!large && dueOf(this.#remaining, assessment.schedule).some((target) => !awaited.has(target))) return;
      if (gone.size > 0) progressAt = Date.now();
      if (gone.size === asked.length) continue;
      this.#lagMs = Math.min(started - began, stallMs);
      const resources = [...groupBy(left, ({ item }) => item.resource)].map(([resource, { length }]) => ({
        resource,
        left: length,
      }));
      this.options.onEvent?.({ type: "waiting", resources, later: this.#remaining.length - left.length });
      // Listing competes with the operator for the API server, so a slow list earns a longer pause.
      await this.#pause(Math.max(pauseMs, Date.now() - started));
      pauseMs = Math.min(pauseMs * 1.5, 1000);
    }
  }

  #pause(ms: number): Promise<void> {
    return sleep(Math.max(0, Math.min(ms, this.#deadline - Date.now())), undefined, { signal: this.options.signal });
  }

  async #conclude(status: Status, failure?: Evidence): Promise<Outcome> {
    const { plan } = this;
    const history = this.#history;
    const { assessment, endedAt, tookMs, requests } = this.#last as Look;
    const returning = this.#returning.map(({ item }) => item);
    const outcome = { status, assessment, endedAt, tookMs, requests, deleted: history.deleted.size, returning };
    if (status !== "stuck" && status !== "no-operator") return outcome;
    const due =
      status === "stuck"
        ? dueOf(this.#remaining, assessment.schedule)
        : unservedAmong(plan, assessment.snapshot, this.#remaining);
    const left = [...this.#returning, ...due].map(({ item }) => {
      const seen = history.evidenceOn(item) ?? failure;
      return { item, evidence: seen ? [seen] : [] };
    });
    const client = this.#clientUntil(Date.now() + reportMs);
    const untouched = this.#remaining.length - due.length;
    return { ...outcome, report: await reportLeft(client, plan, assessment.snapshot, left, untouched) };
  }
}
