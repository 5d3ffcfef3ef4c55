import { crdsIn } from "../../../../detect/kinds/crds.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";

export const crdTakesAll: LintRule = {
  id: "crd-takes-all",
  severity: "warning",
  summary:
    "Helm deletes a templated CRD with the release, and Kubernetes then deletes every object of that kind in the cluster. The guard refuses if one is marked to keep, or was deployed by another release or tool. If the chart also holds their operator, the guard lets hand-made ones be deleted.",
  remedy:
    "Annotate the CRDs with helm.sh/resource-policy: keep. Leave them in templates/ until users have upgraded to that release: an upgrade deletes a CRD that has left templates/ without it.",
  check: ({ inventory }) => {
    const going = crdsIn(inventory.manifests).filter(({ goes }) => goes);
    const message = `An uninstall deletes the CRDs of ${inWords(going.map(({ resource }) => resource))}, and with them every such object in the cluster`;
    return going.slice(0, 1).map(({ manifest }) => ({ message, at: manifest }));
  },
};
