import { readdirSync } from "node:fs";
import { join } from "node:path";
import { helm } from "./run.ts";

export interface PullOptions {
  version?: string;
  repo?: string;
  plainHttp?: boolean;
}

/** Downloads a chart into an empty folder, and returns the archive's path. */
export async function pull(
  reference: string,
  folder: string,
  { version, repo, plainHttp }: PullOptions,
): Promise<string> {
  const flags = [version && `--version=${version}`, repo && `--repo=${repo}`, plainHttp && "--plain-http"].filter(
    (flag) => typeof flag === "string",
  );
  await helm(
    ["pull", `--destination=${folder}`, ...flags, "--", reference],
    "Give the folder that holds Chart.yaml, a .tgz, or a reference that `helm pull` takes.",
  );
  return join(folder, readdirSync(folder)[0] ?? "");
}
