import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Word } from "./piped-input.ts";
import { helm } from "./run.ts";

export interface PullOptions {
  version?: string;
  repo?: string;
  plainHttp?: boolean;
  /** Also if a file or a folder has the chart's name, as Helm 4 does with --repo. */
  always?: boolean;
  /** Further flags of `helm pull`, such as credentials. */
  flags?: Word[];
}

/** Downloads a chart into an empty folder, and returns the archive's path. */
export async function pull(
  reference: string,
  folder: string,
  { version, repo, plainHttp, flags: more = [] }: PullOptions,
): Promise<string> {
  const flags = [version && `--version=${version}`, repo && `--repo=${repo}`, plainHttp && "--plain-http"].filter(
    (flag) => typeof flag === "string",
  );
  await helm(
    ["pull", `--destination=${folder}`, ...flags, ...more, "--", reference],
    "Give the folder that holds Chart.yaml, a .tgz, or a reference that `helm pull` takes.",
  );
  return join(folder, readdirSync(folder).find((name) => !name.endsWith(".prov")) ?? "");
}

/** Checks a local archive against its provenance file, as `--verify` does. */
export async function verify(archive: string, flags: Word[]): Promise<void> {
  await helm(
    ["verify", ...flags, "--", archive],
    "Give a signed .tgz with its .prov beside it, and its key with --keyring.",
  );
}
