import { exitCodes, Failure } from "../../failure.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { ask, isInteractive } from "../output/terminal.ts";
import type { RescueFlags } from "./command.ts";

export type Say = (...lines: string[]) => void;

export type RescueResult = { status: "planned" | "rescued" | "removed" | "stuck"; objects: object[]; backup?: string };

export async function confirm(question: string, { yes }: RescueFlags, { signal }: Cluster): Promise<void> {
  if (yes) return;
  if (!isInteractive())
    throw new Failure(
      "a rescue needs a confirmation, so nothing was changed",
      "Check the plan above, and pass --yes.",
      exitCodes.refused,
    );
  await ask(question, signal);
}
