import { test } from "vitest";

/**
 * In the place of `test`, in a suite that is declared for each Helm: every test then runs under one of the two, in turn.
 * That is for slow tests in which the Helm hardly matters. FINALIZER_GUARD_BOTH_HELMS runs them under both.
 */
export function inTurn(major) {
  let declared = 0;
  return (...args) => {
    if ((declared++ + major) % 2 === 0 || process.env.FINALIZER_GUARD_BOTH_HELMS) test(...args);
  };
}
