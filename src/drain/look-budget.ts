import { unique } from "../collections.ts";
import type { Assessment } from "./decide/assess.ts";
import { inSteps } from "./decide/schedule.ts";
import type { Judgement } from "./decide/verdict.ts";
import type { Look } from "./outcome.ts";

const mostKindsOfSmall = 10;
const mostStepsOfShallow = 5;
/** The first look, the last, the one that is asked about, and two more for what a command asks before it drains. */
const reservedLooks = 5;

const kindsOf = (targets: Judgement[]): string[] => unique(targets.map(({ goesWith }) => goesWith));

/**
 * A full look before each step costs kinds times steps. A deep drain gets one read for each object instead, spread
 * evenly over its steps, and pays for full looks with what the steps leave of that.
 */
export class LookBudget {
  /** It has so many kinds that its waits have to be sparing. */
  readonly large: boolean;
  readonly #deep: boolean;
  readonly #first: Assessment;
  readonly #kinds: string[];
  readonly #reads: number;

  constructor({ assessment, requests }: Look) {
    this.#first = assessment;
    this.#kinds = kindsOf(assessment.going);
    this.#reads = assessment.going.length - reservedLooks * requests;
    this.large = this.#kinds.length > mostKindsOfSmall;
    this.#deep = this.large && inSteps(assessment.going, assessment.schedule).length > mostStepsOfShallow;
  }

  /** Whether the next look has to be a narrow one, after `reads` requests that deleted nothing. */
  isSpent(reads: number, remaining: Judgement[]): boolean {
    return this.#deep && reads > this.#reads * (1 - kindsOf(remaining).length / this.#kinds.length);
  }

  /** The kinds of these objects, and those that come right before them, also through kinds that had no objects. */
  kindsAround(due: Judgement[], now: Assessment): string[] {
    const own = due.flatMap(({ item, goesWith }) => [item.resource, goesWith]);
    const kinds = new Set(own);
    // An edge that live objects showed has gone with them.
    const edges = [...this.#first.edges, ...now.edges];
    // A Set's iterator also visits what is added on the way.
    for (const kind of kinds)
      if (own.includes(kind) || !this.#kinds.includes(kind))
        for (const { from, to } of edges) if (to === kind) kinds.add(from);
    return [...kinds];
  }
}
