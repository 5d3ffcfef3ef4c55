import { uniqueBy } from "../../collections.ts";
import { Failure } from "../../failure.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { fullNameOf } from "../../model/plan.ts";

/** Each word is `RELEASE`, in Helm's namespace, or `NAMESPACE/RELEASE`. Neither name can hold a slash. */
export function parseReleaseNames(words: string[], helmNamespace: string): ReleaseName[] {
  const releases = words.map((word) => {
    const [, namespace = helmNamespace, name] = /^(?:([^/]+)\/)?([^/]+)$/.exec(word) ?? [];
    if (!name) throw new Failure(`"${word}" names no release`, "Write it as RELEASE or NAMESPACE/RELEASE.");
    return { name, namespace };
  });
  return uniqueBy(releases, fullNameOf);
}
