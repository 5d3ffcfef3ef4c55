import type { FoundOperator } from "../../detect/inventory.ts";
import { inWords, shellWord } from "../../text.ts";
import { installedBy } from "./resources.ts";

export function describeExtension({ package: name, reach }: FoundOperator): string[] {
  return [
    `OLM installs the package ${name} for it`,
    reach.type === "watch-setting"
      ? `its watchNamespace is ${reach.namespaces.join(", ")}`
      : "it names no watchNamespace",
    "its CRDs are deleted with it",
  ];
}

/** Where no cluster tells which CRDs those are. */
export function describeExtensionLoss(name: string): string {
  return `Deleting ClusterExtension ${name} deletes its operator and its CRDs, and with them every object of those kinds in the cluster`;
}

export function describeTakenCrds(name: string, crds: string[]): string {
  return `deleting ClusterExtension ${name} also deletes its operator, and the CRDs of ${inWords(crds)} with all their objects`;
}

export function describeExtensionRemoval({ name }: FoundOperator): string[] {
  return [`${describeExtensionLoss(name)}.`, howToListKinds(name)];
}

/** It has no connection flags, since the commands that print it use no cluster. */
export function howToListKinds(name: string): string {
  return `To list the kinds of ${name} where it is installed: kubectl get crd -l ${shellWord(installedBy(name))}`;
}
