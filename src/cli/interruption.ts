import { setImmediate } from "node:timers/promises";
import { exitCodes } from "../failure.ts";
import { note } from "./output/print.ts";

let windingDown: AbortController | undefined;

/** Ctrl-C ends the process through `exit`, which removes its temporary files. The signal's own way would leave them. */
export function endOnInterrupt(remedy: string): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => {
      if (windingDown && !windingDown.signal.aborted) return windingDown.abort();
      note("Error: interrupted", windingDown ? "See what state it is in: helm status RELEASE" : remedy);
      process.exit(exitCodes.interrupted);
    });
}

/** While `use` changes the cluster, a first Ctrl-C only asks it to stop. */
export async function windDownOnInterrupt<T>(use: (signal: AbortSignal) => Promise<T>): Promise<T> {
  // A signal that has come already is handled first.
  await setImmediate();
  windingDown = new AbortController();
  try {
    return await use(windingDown.signal);
  } finally {
    windingDown = undefined;
  }
}
