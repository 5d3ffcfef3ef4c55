import { type Command, InvalidArgumentError, Option } from "commander";
import type { PullOptions } from "../../helm/pull.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { scopes } from "../../model/plan.ts";

export interface RenderFlags extends PullOptions {
  values?: string[];
  set?: string[];
  setString?: string[];
  releaseName?: string;
  kubeVersion?: string;
  apiVersions?: string[];
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withRenderFlags(command: Command): Command {
  return command
    .option("-f, --values <file>", "values to render the chart with (repeatable)", repeatable)
    .option("--set <key=value>", "a value to render with (repeatable)", repeatable)
    .option("--set-string <key=value>", "a string value to render with (repeatable)", repeatable)
    .option("--release-name <name>", "the release name to render with")
    .option("--kube-version <version>", "the Kubernetes version to render for")
    .option("--api-versions <version>", "an API version that the cluster has (repeatable)", repeatable)
    .option("--version <version>", "the version of a chart that is pulled")
    .option("--repo <url>", "the repository to pull the chart from")
    .option("--plain-http", "pull from an OCI registry without TLS");
}

export function renderOptionsOf({
  values,
  set,
  setString,
  releaseName,
  kubeVersion,
  apiVersions,
}: RenderFlags): RenderOptions {
  return {
    valueFiles: values,
    set,
    setString,
    releaseName,
    kubeVersion,
    apiVersions,
    namespace: process.env.HELM_NAMESPACE || undefined,
  };
}

export function scopeOption(): Option {
  return new Option("--scope <scope>", "which custom resources go with the release").choices(scopes);
}

export function outputOption(...formats: string[]): Option {
  return new Option("-o, --output <format>", "the output format").choices(["text", "json", ...formats]).default("text");
}

/** A duration as Helm takes it, in seconds. */
export function parseDuration(text: string): number {
  const units: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 0.001 };
  const parts = /^(\d+(\.\d+)?(h|ms|m|s))+$/.test(text) ? [...text.matchAll(/([\d.]+)(\D+)/g)] : [];
  const seconds = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (units[unit] ?? 0), 0);
  if (seconds === 0) throw new InvalidArgumentError("Write it like 90s, 5m or 1h30m.");
  return seconds;
}

export function withDrainFlags(command: Command): Command {
  return command
    .option("--dry-run", "show the plan, and change nothing")
    .option("-y, --yes", "do not ask on a terminal")
    .addOption(scopeOption())
    .option("--purge", "also delete objects in scope that have no finalizer")
    .option("--include-older", "also delete objects that are older than the operator")
    .addOption(
      new Option("--on-strand <action>", "if someone else's object would lose its operator").choices(["abort", "warn"]),
    )
    .option("--backup <file>", "where to save the objects first (default: a new file in this folder)")
    .option("--no-backup", "save nothing")
    .option("--timeout <duration>", "how long each step may take (default: 5m, or the guard's)", parseDuration)
    .addOption(outputOption());
}
