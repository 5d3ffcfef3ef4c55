import { crdsIn, goesWithRelease } from "../../../../detect/kinds/crds.ts";
import { isKind } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";

export const keptCrdLosesWebhook: LintRule = {
  id: "kept-crd-loses-webhook",
  severity: "warning",
  summary:
    "A CRD outlives the release, but the Service of its conversion webhook does not. Listing its objects can then fail, which blocks the deletion of namespaces and garbage collection.",
  remedy: "Serve one version without conversion, or ship the webhook with the CRDs in a chart of their own.",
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
