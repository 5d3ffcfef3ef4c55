import { join } from "node:path";
import { execa } from "execa";
import { root } from "../scripts/packages.mjs";

export const plugin = [process.execPath, join(root, "bin", "finalizer-guard.cjs")];

/** Runs a command, and returns its wall time in seconds with what it printed. */
export async function timed([program, ...args], options = {}) {
  const { durationMs, all, exitCode, command } = await execa(program, args, {
    all: true,
    reject: false,
    maxBuffer: 1e9,
    ...options,
    env: { HELM_BIN: process.env.HELM4, ...options.env },
  });
  if (!(options.exitCodes ?? [0]).includes(exitCode))
    throw new Error(`${command} exited with ${exitCode}:\n${all.slice(-2000)}`);
  return { seconds: durationMs / 1000, output: all };
}

/** The median of each contender's seconds. They take turns, so that a slow spell of the machine hits all alike. */
export async function medians(rounds, contenders) {
  const samples = contenders.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, run] of contenders.entries()) samples[index].push(await run());
  return samples.map((seconds) => seconds.sort((a, b) => a - b)[Math.floor(rounds / 2)]);
}

export function report(what, measured, baseline, against, goal, met) {
  console.log(
    `${what.padEnd(52)} ${measured.padStart(9)}   ${against.padEnd(26)} ${baseline.padStart(9)}   ${goal}: ${met ? "met" : "MISSED"}`,
  );
  if (!met) process.exitCode = 1;
}

export const inSeconds = (seconds) => `${seconds.toFixed(2)} s`;

export function reportRatio(what, seconds, against, baseline, most) {
  report(
    what,
    inSeconds(seconds),
    inSeconds(baseline),
    against,
    `ratio ${(seconds / baseline).toFixed(2)}, at most ${most}`,
    seconds / baseline <= most,
  );
}
