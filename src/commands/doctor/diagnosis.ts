import type { ObjectName } from "../../model/kube-object.ts";

export type Cause =
  | "operator-gone"
  | "operator-not-ready"
  | "finalizer-failing"
  | "dead-webhook"
  | "dead-conversion-webhook"
  | "dead-api-service"
  | "crd-terminating"
  | "release-uninstalling"
  | "namespace-guard"
  | "unknown"
  | "unserved-finalizer"
  | "leftover-stand-down"
  | "leftover-policy"
  | "leftover-rescue";

export interface Affected extends ObjectName {
  finalizers?: string[];
}

export interface Diagnosis {
  cause: Cause;
  /** `later` will hang something one day. A `note` does no harm, and leaves the exit code alone. */
  level: "stuck" | "later" | "note";
  summary: string;
  objects: Affected[];
  evidence: string[];
  /** Commands, the best first. */
  repair: string[];
}

/** Findings with one cause and one summary become one. */
export function merged(findings: Diagnosis[]): Diagnosis[] {
  const groups = new Map<string, Diagnosis>();
  for (const finding of findings) {
    const key = `${finding.cause} ${finding.level} ${finding.summary}`;
    const group = groups.get(key) ?? { ...finding, objects: [], evidence: [], repair: [] };
    group.objects.push(...finding.objects);
    for (const part of ["evidence", "repair"] as const)
      group[part] = [...new Set([...group[part], ...finding[part]])].slice(0, 12);
    groups.set(key, group);
  }
  const levels = ["stuck", "later", "note"];
  return [...groups.values()].sort((a, b) => levels.indexOf(a.level) - levels.indexOf(b.level));
}
