import { unique } from "../../collections.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import { Failure } from "../../failure.ts";
import type { Right } from "../../kube/access.ts";
import { indent } from "../../text.ts";

export function requireRights(missing: Right[]): void {
  if (missing.length > 0) throw forLackOf(missing);
}

export function forLackOf(missing: Right[]): Failure {
  const rights = missing.map(({ verb, resource, namespace }) => `${verb} ${resource} in ${namespace || "the cluster"}`);
  return new Failure(
    ["missing permissions:", ...unique(rights).map(indent)].join("\n"),
    "Ask a cluster admin for them, or use credentials that have them.",
  );
}

export function rightsToDrain({ going }: Assessment): Right[] {
  return going
    .filter(({ verdict }) => verdict === "delete")
    .map(({ item: { resource, namespace } }) => ({ verb: "delete", resource, namespace }));
}
