const isInstall = (step) => step.do === "install" && step.release === "main";

/** The step with one detail less, in each way. */
function* simpler(step) {
  for (const key of ["add", "owners"])
    for (const item of step[key] ?? []) yield { ...step, [key]: step[key].filter((other) => other !== item) };
  for (const key of Object.keys(step.guard ?? {})) {
    const { [key]: _, ...guard } = step.guard;
    yield { ...step, guard };
  }
}

/**
 * Leaves out steps, and then details of steps, as long as the history still fails.
 * @param {(history: object) => Promise<boolean>} fails
 * @param {number} attempts how often `fails` may be called
 */
export async function shrink(history, fails, attempts) {
  let { steps } = history;
  let left = attempts;
  async function adopt(candidate) {
    if (left-- <= 0 || !(await fails({ ...history, steps: candidate }))) return false;
    steps = candidate;
    return true;
  }
  async function simplify(index) {
    for (const step of simpler(steps[index])) if (await adopt(steps.with(index, step))) return simplify(index);
  }
  for (let last; last !== steps && left > 0; ) {
    last = steps;
    // From the end, since later steps depend on earlier ones.
    for (let index = steps.length - 1; index >= 0; index--)
      if (!isInstall(steps[index])) await adopt(steps.toSpliced(index, 1));
    for (const index of steps.keys()) await simplify(index);
  }
  return { ...history, steps };
}
