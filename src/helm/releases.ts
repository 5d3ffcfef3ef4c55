import { randomUUID } from "node:crypto";
import { exitCodes, Failure } from "../failure.ts";
import type { ReleaseName } from "../model/plan.ts";
import { helmCommand } from "../printed-commands.ts";
import { HelmError, helm, type RunOptions } from "./run.ts";

/** What tells one state of a release from another of the same name. */
export interface ReleaseState {
  status: string;
  revision: number;
  /** In milliseconds since the epoch. */
  firstDeployed: number;
  /** Where the release was installed. Flux can store the record elsewhere. */
  targetNamespace: string;
}

/** `namespace` is where the record lies. */
export interface StoredRelease extends ReleaseName, ReleaseState {
  /** The manifest and the hooks, as one stream of YAML. */
  text: string;
  /** The top chart's `crds/` folder. */
  crds: string;
  /** Of the top chart's files, those that were asked for. Empty if one is not there. */
  files: string[];
  /** The chart's values with the user's over them. */
  values: unknown;
  /** In milliseconds since the epoch. */
  readAt: number;
}

const state =
  "{{.Release.Info.Status}} {{.Release.Version}} {{.Release.Info.FirstDeployed.Unix}} {{.Release.Namespace}}";

/** `helm get`, which unlike `helm status` fetches no live objects. Nothing if there is no such release. */
async function get({ name, namespace }: ReleaseName, ...words: string[]): Promise<string | undefined> {
  try {
    return await helm(
      ["get", ...words, `--namespace=${namespace}`, "--", name],
      `Check that this works: ${helmCommand("status", name, "-n", namespace)}`,
    );
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}

function parseState(line: string): ReleaseState {
  const [status = "", revision, seconds, targetNamespace = ""] = line.trim().split(" ");
  return { status, revision: Number(revision), firstDeployed: Number(seconds) * 1000, targetNamespace };
}

export async function readReleaseState(release: ReleaseName): Promise<ReleaseState | undefined> {
  const line = await get(release, "all", `--template=${state}`);
  return line === undefined ? undefined : parseState(line);
}

/** One revision of a release, by default the last, whatever its status. Nothing if there is none. */
export async function readRelease(
  release: ReleaseName,
  wanted: string[] = [],
  revision = 0,
): Promise<StoredRelease | undefined> {
  // No chart can hold this text, as it could a comment that names a file.
  const boundary = randomUUID();
  const template = [
    state,
    "{{.Release.Manifest}}{{range .Release.Hooks}}\n---\n# Source: {{.Path}}\n{{.Manifest}}{{end}}",
    '{{range .Release.Chart.CRDObjects}}\n---\n# Source: {{.Filename}}\n{{printf "%s" .File.Data}}{{end}}',
    ...wanted.map(
      (file) =>
        `{{range .Release.Chart.${file.startsWith("templates/") ? "Templates" : "Files"}}}{{if eq .Name ${JSON.stringify(file)}}}{{printf "%s" .Data}}{{end}}{{end}}`,
    ),
  ].join(boundary);
  const [all, values] = await Promise.all([
    get(release, "all", `--revision=${revision}`, `--template=${template}`),
    get(release, "values", `--revision=${revision}`, "--all", "--output=json"),
  ]);
  if (all === undefined || values === undefined) return undefined;
  const [line = "", text = "", crds = "", ...files] = all.split(boundary);
  const found = parseState(line);
  const targetNamespace = found.targetNamespace || release.namespace;
  return { ...release, ...found, targetNamespace, text, crds, files, values: JSON.parse(values), readAt: Date.now() };
}

/** The values that the user gave a revision, as JSON. */
export async function readUserValues(stored: ReleaseName & ReleaseState): Promise<string> {
  return (await get(stored, "values", `--revision=${stored.revision}`, "--output=json")) ?? "null";
}

/** The revision that an upgrade starts from: the last that was deployed, or else the last of all. */
export async function readUpgradeBase(last: StoredRelease, wanted: string[]): Promise<StoredRelease> {
  if (last.status === "deployed") return last;
  const { name, namespace } = last;
  const history: { revision: number; status: string }[] = JSON.parse(
    await helm(
      ["history", `--namespace=${namespace}`, "--max=100000", "--output=json", "--", name],
      `Check that this works: ${helmCommand("history", name, "-n", namespace)}`,
    ),
  );
  const deployed = history.findLast(({ status }) => status === "deployed");
  return (deployed && (await readRelease({ name, namespace }, wanted, deployed.revision))) ?? last;
}

export interface ListedRelease {
  name: string;
  /** Where it is installed, wherever its record lies. */
  namespace: string;
  revision: string;
  status: string;
}

/** Without a namespace, those of the whole cluster. Helm 3 hides most of these states unless each is asked for. */
export async function listReleases(
  namespace: string | undefined,
  { uninstalled = false } = {},
): Promise<ListedRelease[]> {
  const states = ["--deployed", "--failed", "--pending", "--uninstalling", ...(uninstalled ? ["--uninstalled"] : [])];
  const where = namespace ? `--namespace=${namespace}` : "--all-namespaces";
  return JSON.parse(
    await helm(
      ["list", where, ...states, "--max=100000", "--output=json"],
      `Check that this works: ${helmCommand("list", where)}`,
    ),
  );
}

/** A release that something else has removed meanwhile is no fault. Its objects may still be terminating afterwards. */
export async function uninstallRelease(
  { name, namespace }: ReleaseName,
  flags: string[],
  options?: RunOptions,
): Promise<void> {
  try {
    await helm(
      ["uninstall", `--namespace=${namespace}`, ...flags, "--", name],
      "Fix the cause, and run the same command again.",
      options,
    );
  } catch (error) {
    if (!isNotFound(error) && !leftWaitEarly(error)) throw error;
  }
}

/** Helm 4.2's --wait can end long before its timeout, and then fails for what is still on its way out. All else is done. */
function leftWaitEarly(error: unknown): boolean {
  const onlyThat = /^uninstallation completed with 1 error\(s\): (resource \S+ still exists\. .*(\n|$))+$/;
  return error instanceof HelmError && onlyThat.test(error.message);
}

function isNotFound(error: unknown): boolean {
  return error instanceof HelmError && /release: not found$/.test(error.message);
}

export function isSameRevision(one: ReleaseState, other: Pick<ReleaseState, "revision" | "firstDeployed">): boolean {
  return one.revision === other.revision && one.firstDeployed === other.firstDeployed;
}

/** Refuses if the release has been upgraded or installed anew since it was read. */
export async function requireSameRevision(stored: ReleaseName & ReleaseState): Promise<void> {
  const now = await readReleaseState(stored);
  if (now && !isSameRevision(now, stored))
    throw new Failure(
      `release ${stored.name} has been upgraded or reinstalled since this run checked it`,
      "It is still installed. Run this again.",
      exitCodes.refused,
    );
}
