import { mapParallel } from "../../collections.ts";
import type { Losses } from "../../detect/upgrade/losses.ts";
import type { Client } from "../../kube/client.ts";
import type { PlannedOperator } from "../../model/plan.ts";
import { type Extension, findInstalled } from "../../olm/extensions/find.ts";
import type { LostExtension } from "../../olm/extensions/losses.ts";
import { withRightsForExtensions } from "../../olm/extensions/rights.ts";
import { liveCrds } from "../drain/live-crds.ts";

export interface ExtensionLosses extends Pick<Losses, "crds" | "service"> {
  /** Those that Helm deletes. */
  removed: Extension[];
}

/** The CRDs and kinds behind the extensions that an upgrade deletes or narrows. Only the cluster knows them. */
export async function lossesOfExtensions(client: Client, lost: LostExtension[]): Promise<ExtensionLosses> {
  const found = await mapParallel(lost, 4, async ({ operator, removed, before, after }): Promise<ExtensionLosses> => {
    const { id, kind, name, namespace } = operator;
    const planned: PlannedOperator = { id, kind, name, namespace };
    const installed = await withRightsForExtensions(findInstalled(client, planned));
    const going = removed ? installed.crds.map(({ metadata }) => metadata.name) : [];
    return {
      removed: removed ? [{ planned, fate: "goes", ...installed }] : [],
      crds: (await liveCrds(client, going)).map((crd) => ({ crd, now: "absent", extension: name })),
      service: installed.kinds.map((resource) => ({
        resource,
        operator,
        lost: removed ? "operator" : "reach",
        before,
        after,
      })),
    };
  });
  return {
    removed: found.flatMap(({ removed }) => removed),
    crds: found.flatMap(({ crds }) => crds),
    service: found.flatMap(({ service }) => service),
  };
}
