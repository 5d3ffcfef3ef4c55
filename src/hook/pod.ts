import type { DrainEvent } from "../drain/outcome.ts";

/** What the hook's pod gives the run. */
export interface Pod {
  jobName: string;
  /** The guards of subcharts all check before any drains. */
  checkOnly: boolean;
  /** Where the stand-down ConfigMap is mounted for an account that may not read it. */
  standDownFolder: string;
  terminationLog: string;
  signal?: AbortSignal;
  onEvent?: (event: DrainEvent) => void;
}
