import { crdsIn } from "../../../../detect/kinds/crds.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";

export const crdTakesAll: LintRule = {
  id: "crd-takes-all",
  severity: "warning",
  summary:
    "Helm deletes a templated CRD with the release, and Kubernetes then deletes every object of that kind in the cluster. The guard refuses if one is kept or another deployer's. In a chart with their operator it lets those go that were made by hand.",
  remedy:
    "Annotate the CRDs with helm.sh/resource-policy: keep. Leave them in templates/ until users have upgraded to that release: an upgrade deletes a CRD that has left templates/ without it.",
  check: ({ inventory }) => {
    const going = crdsIn(inventory.manifests).filter(({ goes }) => goes);
    const message = `An uninstall deletes the CRDs of ${inWords(going.map(({ resource }) => resource))}, and with them every such object in the cluster`;
    return going.slice(0, 1).map(({ manifest }) => ({ message, at: manifest }));
  },
};
