import type { Evidence } from "../diagnose/evidence.ts";
import type { Item } from "../model/item.ts";
import type { Assessment } from "./decide/assess.ts";
import type { Memory } from "./decide/judge.ts";
import type { Judgement } from "./decide/verdict.ts";

const mostLives = 3;

/** What a run remembers between rounds. Losing it, as a killed run does, is safe. */
export class DeleteHistory implements Memory {
  readonly departed = new Map<string, string>();
  readonly orphaned = new Set<string>();
  /** UIDs whose delete was accepted. */
  readonly deleted = new Set<string>();
  /** What the API server said when it refused the last delete of a UID. */
  readonly refusals = new Map<string, string>();
  readonly #lives = new Map<string, { rounds: number; lastRound: number; hangs: boolean }>();
  round = 0;

  /** Returns what remains to go, and what is given up since it keeps returning. */
  recordLook({ going, judgements }: Assessment): [remaining: Judgement[], returning: Judgement[]] {
    const returning = going.filter(({ item, verdict }) => verdict === "delete" && this.keepsReturning(item));
    const abandoned = new Set<string | undefined>(returning.map(({ item }) => item.uid));
    const remaining = going.filter(({ item }) => !abandoned.has(item.uid) && !abandoned.has(item.controller));
    for (const { item, goesWith } of remaining) this.departed.set(item.uid, goesWith);
    for (const { item, reason } of judgements) if (reason.type === "orphaned") this.orphaned.add(item.uid);
    return [remaining, returning];
  }

  recordDelete({ item, hangs }: Judgement): void {
    const { round } = this;
    this.deleted.add(item.uid);
    this.refusals.delete(item.uid);
    const before = this.#lives.get(identity(item));
    const rounds = (before?.rounds ?? 0) + (before?.lastRound === round ? 0 : 1);
    this.#lives.set(identity(item), { rounds, lastRound: round, hangs: hangs || before?.hangs === true });
  }

  /** Something creates it again as often as it is deleted. */
  keepsReturning(item: Item): boolean {
    return (
      !item.terminating && !this.deleted.has(item.uid) && (this.#lives.get(identity(item))?.rounds ?? 0) >= mostLives
    );
  }

  /** Why this run's own deletes did not remove it, if they show that. */
  evidenceOn(item: Item): Evidence | undefined {
    if (this.keepsReturning(item)) return { type: "recreated", creator: item.creator };
    const message = this.refusals.get(item.uid);
    return message === undefined ? undefined : { type: "delete-refused", message };
  }

  /** A new copy gets its finalizer a moment after it is created, so its earlier lives count. */
  hungBefore(item: Item): boolean {
    return this.#lives.get(identity(item))?.hangs === true;
  }
}

function identity({ resource, namespace, generateName, name }: Item): string {
  return `${resource}/${namespace}/${generateName ?? name}`;
}
