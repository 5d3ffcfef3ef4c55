import { listOf, type Manifest } from "../model/manifest.ts";
import { isBinding } from "./operators/rbac.ts";

/** Objects without a namespace land in the release's, which shows in bindings to accounts that name none. */
export function releaseNamespaceOf(manifests: Manifest[], fallback: string): string {
  const unplaced = manifests
    .filter(({ kind, metadata }) => kind === "ServiceAccount" && !metadata.namespace)
    .map(({ metadata }) => metadata.name);
  const subjects = manifests
    .filter(isBinding)
    .flatMap((binding) => listOf(binding.subjects))
    .filter(({ namespace }) => namespace);
  const subject = subjects.find(({ name }) => unplaced.includes(String(name))) ?? subjects[0];
  return String(subject?.namespace ?? fallback);
}
