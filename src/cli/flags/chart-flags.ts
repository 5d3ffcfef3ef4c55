import { Command } from "@commander-js/extra-typings";
import type { ChartOptions } from "../../chart/locate.ts";
import { type FlagsOf, repeatable } from "./shared-flags.ts";

/** A command that gets a chart and renders it. */
export function chartCommand(name: string) {
  return new Command(name)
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

export function chartOptionsOf(flags: FlagsOf<ReturnType<typeof chartCommand>>): ChartOptions {
  const { version, repo, plainHttp, values, set, setString, releaseName, kubeVersion, apiVersions } = flags;
  const namespace = process.env.HELM_NAMESPACE || undefined;
  return {
    pull: { version, repo, plainHttp },
    render: { valueFiles: values, set, setString, releaseName, kubeVersion, apiVersions, namespace },
  };
}
