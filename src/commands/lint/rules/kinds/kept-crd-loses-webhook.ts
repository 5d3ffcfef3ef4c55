import { crdsIn, goesWithRelease } from "../../../../detect/kinds/crds.ts";
import { isKind } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";

export const keptCrdLosesWebhook: LintRule = {
  id: "kept-crd-loses-webhook",
  severity: "warning",
  summary:
    "A CRD outlives the release, but the Service of its conversion webhook does not. Listing its objects can then fail, which blocks the deletion of namespaces and garbage collection.",
  remedy:
    "Have the operator store every object in one version, and only in a later release set served: false on the others and drop the conversion. Or annotate the webhook's Service, its workload and all that they need with helm.sh/resource-policy: keep.",
  check: ({ inventory: { manifests } }) =>
    crdsIn(manifests).flatMap(({ resource, goes, conversionService, manifest }) => {
      const service = manifests.find(
        (other) => isKind(other, "", "Service") && other.metadata.name === conversionService?.name,
      );
      if (goes || !service || !goesWithRelease(service)) return [];
      return [
        {
          message: `The CRD ${resource} stays after an uninstall, but its conversion webhook, Service ${service.metadata.name}, goes`,
          at: manifest,
        },
      ];
    }),
};
