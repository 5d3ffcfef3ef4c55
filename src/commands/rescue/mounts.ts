import type { Workload } from "../../model/kube-object.ts";
import { isKind, listOf, type Manifest, podSpecOf } from "../../model/manifest.ts";
import { cannotRescue } from "./cannot-rescue.ts";

/** The ConfigMaps and Secrets without which the pod would not start. */
export function mountsOf(workload: Workload, manifests: Manifest[]): Manifest[] {
  const wanted: { kind: string; name: string; optional?: boolean }[] = [];
  const visit = (value: unknown): void => {
    for (const [key, inner] of typeof value === "object" && value !== null ? Object.entries(value) : []) {
      if (key === "persistentVolumeClaim")
        throw cannotRescue(`${workload.metadata.name} needs a PersistentVolumeClaim`);
      const kind = /^configMap((Key)?Ref)?$/.test(key)
        ? "ConfigMap"
        : /^secret((Key)?Ref)?$/.test(key)
          ? "Secret"
          : undefined;
      if (kind && inner) wanted.push({ kind, name: inner.name ?? inner.secretName, optional: inner.optional });
      else if (key === "imagePullSecrets")
        wanted.push(...listOf<{ name: string }>(inner).map(({ name }) => ({ kind: "Secret", name, optional: true })));
      else visit(inner);
    }
  };
  visit(podSpecOf(workload));
  return wanted.flatMap(({ kind, name, optional }) => {
    const found = manifests.find((manifest) => isKind(manifest, "", kind) && manifest.metadata.name === name);
    if (found || optional || name === "kube-root-ca.crt") return found ?? [];
    throw cannotRescue(
      `${workload.metadata.name} needs the ${kind} ${name}, which the chart does not render`,
      "Switch off what needs it, such as the webhook, with -f or --set.",
    );
  });
}
