import type { ReleaseName } from "../model/plan.ts";
import { shellWord } from "../text.ts";
import { HelmError, helm, type RunOptions } from "./run.ts";

export interface StoredRelease {
  name: string;
  namespace: string;
  status: string;
  /** In milliseconds since the epoch. */
  firstDeployed: number;
  /** The manifest, the hooks and the top chart's `crds/` folder, as one stream of YAML. */
  text: string;
}

// One call, and none that makes Helm fetch the live objects, as `helm status` does.
const everything = [
  "{{.Release.Info.Status}} {{.Release.Info.FirstDeployed.Unix}}",
  "{{.Release.Manifest}}{{range .Release.Hooks}}",
  "---",
  "# Source: {{.Path}}",
  "{{.Manifest}}{{end}}{{range .Release.Chart.CRDObjects}}",
  "---",
  "# Source: {{.Filename}}",
  '{{printf "%s" .File.Data}}{{end}}',
].join("\n");

/** The release's last revision, whatever its status. Nothing if there is none. */
export async function readRelease({ name, namespace }: ReleaseName): Promise<StoredRelease | undefined> {
  try {
    const output = await helm(
      ["get", "all", `--namespace=${namespace}`, `--template=${everything}`, "--", name],
      `Check that this works: helm status ${shellWord(name)} -n ${shellWord(namespace)}`,
    );
    const [status = "", seconds] = output.slice(0, output.indexOf("\n")).split(" ");
    return {
      name,
      namespace,
      status,
      firstDeployed: Number(seconds) * 1000,
      text: output.slice(output.indexOf("\n") + 1),
    };
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}

export interface ListedRelease {
  name: string;
  namespace: string;
  revision: string;
  status: string;
}

/** Without a namespace, those of the whole cluster. Helm 3 hides most of these states unless each is asked for. */
export async function listReleases(namespace: string | undefined): Promise<ListedRelease[]> {
  const states = ["--deployed", "--failed", "--pending", "--uninstalling"];
  const where = namespace ? `--namespace=${namespace}` : "--all-namespaces";
  return JSON.parse(
    await helm(["list", where, ...states, "--max=100000", "--output=json"], "Check that `helm list` works."),
  );
}

/** A release that something else has removed meanwhile is no fault. */
export async function uninstallRelease(
  { name, namespace }: ReleaseName,
  flags: string[],
  options?: RunOptions,
): Promise<void> {
  try {
    await helm(
      ["uninstall", `--namespace=${namespace}`, ...flags, "--", name],
      "The custom resources are drained. Clear the cause and run this again; if a hook cannot run, add --no-hooks.",
      options,
    );
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
}

function isNotFound(error: unknown): boolean {
  return error instanceof HelmError && /release: not found$/.test(error.message);
}
