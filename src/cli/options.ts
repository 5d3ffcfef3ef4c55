import { type Command, Option } from "commander";
import type { PullOptions } from "../helm/pull.ts";
import type { RenderOptions } from "../helm/template.ts";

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
  return new Option("--scope <scope>", "which custom resources go with the release").choices([
    "release",
    "namespace",
    "cluster",
  ]);
}

export function outputOption(...formats: string[]): Option {
  return new Option("-o, --output <format>", "the output format").choices(["text", "json", ...formats]).default("text");
}
