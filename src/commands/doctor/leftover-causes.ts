import { kubectlOn } from "../../drain/remedies.ts";
import { componentLabel, instanceLabel, isGuardObject } from "../../guard/names.ts";
import { type KubeObject, nameOf } from "../../model/kube-object.ts";
import { shellWord } from "../../text.ts";
import type { ClusterState } from "./cluster-state.ts";
import type { Diagnosis } from "./diagnosis.ts";

export function guardLeftovers({ objects, releases }: ClusterState): Diagnosis[] {
  return objects
    .filter(({ object }) => isGuardObject(object) && !object.metadata.deletionTimestamp)
    .flatMap(({ kind, object }): Diagnosis[] => {
      const { name, namespace, labels } = object.metadata;
      const shared = {
        objects: [nameOf(object)],
        evidence: [],
        repair: [kubectlOn("delete", kind.resource, object.metadata)],
      };
      const component = labels?.[componentLabel];
      if (component === "rescue" && kind.kind === "Namespace") {
        return [
          {
            ...shared,
            cause: "leftover-rescue",
            level: "later",
            summary: "A rescue is under way, or was killed and left its operator running",
          },
        ];
      }
      if (component !== "stand-down") return [];
      const released = releases.some(
        (release) =>
          release.namespace === namespace &&
          name.startsWith(`${release.name.replaceAll(".", "-").slice(0, 27).replace(/-+$/, "")}-finalizer-guard-`),
      );
      const summary = released
        ? "A stand-down can keep this release's hook from draining"
        : "A stand-down is present, as it must be where a guarded chart was applied as plain YAML";
      return [
        {
          ...shared,
          cause: "leftover-stand-down",
          level: released ? "later" : "note",
          summary,
          repair: released ? shared.repair : [],
        },
      ];
    });
}

export function leftoverPolicy({ metadata }: KubeObject): Diagnosis {
  return {
    cause: "leftover-policy",
    level: "later",
    summary: "These policies of a namespace guard have outlived their operator",
    objects: [{ kind: "ValidatingAdmissionPolicy", name: metadata.name }],
    evidence: [],
    repair: [
      `kubectl delete validatingadmissionpolicies,validatingadmissionpolicybindings -l ${shellWord(`${instanceLabel}=${metadata.labels?.[instanceLabel]}`)}`,
    ],
  };
}
