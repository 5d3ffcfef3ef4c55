import type { Chart } from "../../chart/chart.ts";
import { renderOptions } from "../../chart/render.ts";
import { unique } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { exitCodes, Failure } from "../../failure.ts";
import type { RenderedGuard } from "../../guard/rendered-guard.ts";
import type { Word } from "../../helm/piped-input.ts";
import { type RenderOptions, valueFlagsOf } from "../../helm/template.ts";
import { capabilityFlags } from "../../kube/capabilities.ts";
import type { Client } from "../../kube/client.ts";
import { holderKindOf, type Item } from "../../model/item.ts";
import { displayName } from "../../model/kube-object.ts";
import { hookEvents, type Manifest } from "../../model/manifest.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { shortHash } from "../../short-hash.ts";
import { inWords } from "../../text.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { isAmong, isOwnCrd, type NamedObject, namedObjectOf } from "./footprint/named-objects.ts";
import { placeSamples } from "./samples.ts";

export interface VerifyPlan {
  chart: Chart;
  release: ReleaseName;
  /** With the cluster's version and APIs. */
  render: RenderOptions;
  valueFlags: Word[];
  inventory: Inventory;
  guards: RenderedGuard[];
  /** All that the chart renders, without its tests. */
  manifests: Manifest[];
  samples: Manifest[];
  /** What the run is going to create by name. */
  named: NamedObject[];
  /** The CRDs that the chart or its operator installs. `*.group` stands for all of a group. */
  crds: string[];
}

/** The same for the same chart, so that a run finds what a killed one left. No other object holds this text by chance. */
export function namespaceFor({ name }: Pick<Chart, "name">): string {
  return `verify-${shortHash(name)}`;
}

export async function planVerify(
  client: Client,
  chart: Chart,
  given: RenderOptions,
  written: Manifest[],
): Promise<VerifyPlan> {
  const namespace = namespaceFor(chart);
  const values = renderOptions(chart, { ...given, namespace });
  const release = { name: values.releaseName ?? "verify", namespace };
  const flags = [...(values.oneOff?.flags ?? []), ...(await capabilityFlags(client))];
  const render = { ...values, releaseName: release.name, apiVersions: [], oneOff: { flags } };
  const { inventory, guards, manifests: all } = await inspectChart(chart, render);
  const isTest = (manifest: Manifest): boolean =>
    hookEvents(manifest).length > 0 && hookEvents(manifest).every((event) => event.startsWith("test"));
  const manifests = all.filter((manifest) => !isTest(manifest));
  const samples = placeSamples(written, manifests, namespace);
  return {
    chart,
    release,
    render,
    valueFlags: valueFlagsOf(values),
    inventory,
    guards,
    manifests,
    samples,
    named: [...manifests, ...samples].map((manifest) => namedObjectOf(manifest, namespace)),
    crds: inventory.kinds.filter(({ role }) => role === "managed").map(({ resource }) => resource),
  };
}

/**
 * With CRDs that were there before, the operator and the guard would act on someone's objects. And Helm replaces an
 * object that has the name of a hook.
 */
export function requireRoom({ named, crds }: VerifyPlan, present: Item[], context: string): void {
  const taken = present.filter((item) => isAmong(item, named) || isOwnCrd(item, crds));
  if (taken.length === 0) return;
  const definitions = unique(taken.filter((item) => holderKindOf(item) === "crd").map(({ name }) => name));
  throw definitions.length > 0
    ? new Failure(
        `the cluster of context ${context} already has the chart's CRDs: ${inWords(definitions)}`,
        "Nothing was changed. Use a new throwaway cluster. If another chart ships these CRDs, do not install that, and give them with --samples.",
        exitCodes.refused,
      )
    : new Failure(
        `the cluster of context ${context} already has ${inWords(taken.map(displayName))}, which the chart or the samples would create`,
        "Nothing was changed. Use a new throwaway cluster, or other names.",
        exitCodes.refused,
      );
}
