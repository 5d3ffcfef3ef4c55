import { violationsOf } from "./oracle.mjs";
import { playTwice } from "./player.mjs";
import { shrink } from "./shrinker.mjs";

/** Plays a history and judges it. One that cannot be played proves nothing, so it fails too. */
export async function trial(programs, history) {
  try {
    const plays = await playTwice(programs, history);
    return { history, plays, violations: violationsOf(plays) };
  } catch (error) {
    return { history, violations: [{ rule: "could not be played", names: [error.message] }] };
  }
}

/** The trial of the shortest history found that breaks the same rule. */
export async function shortened(programs, failure, attempts) {
  let shortest = failure;
  async function fails(history) {
    const result = await trial(programs, history);
    const same = result.violations.some(({ rule }) => rule === failure.violations[0].rule);
    if (same) shortest = result;
    return same;
  }
  if (failure.plays) await shrink(failure.history, fails, attempts);
  return shortest;
}
