import type { DrainEvent } from "../drain/outcome.ts";

/** What the hook's pod gives the run. */
export interface Pod {
  /** As it was rendered. */
  jobName: string;
  /** As Kubernetes tells the pod. */
  actual?: { jobName: string; namespace: string };
  /** The guards of subcharts all check before any drains. */
  checkOnly: boolean;
  /** Where the stand-down ConfigMap is mounted for an account that may not read it. */
  standDownFolder: string;
  terminationLog: string;
  signal?: AbortSignal;
  onEvent?: (event: DrainEvent) => void;
}
