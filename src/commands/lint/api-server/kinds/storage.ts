import type { V1ConfigMap, V1PersistentVolumeClaim, V1Secret } from "@kubernetes/client-node";
import { amountOf, requiredIn } from "../formats.ts";
import { demand, noRepeats, oneOf, type Problem, required } from "../problem.ts";

type Entries = Record<string, string> | undefined;

/** The keys that a Secret of each type must have. */
const keysOfType = new Map([
  ["kubernetes.io/tls", ["tls.crt", "tls.key"]],
  ["kubernetes.io/dockerconfigjson", [".dockerconfigjson"]],
  ["kubernetes.io/dockercfg", [".dockercfg"]],
  ["kubernetes.io/ssh-auth", ["ssh-privatekey"]],
]);

export function configMapProblems({ data, binaryData }: V1ConfigMap): Problem[] {
  return [
    ...entryProblems(data, binaryData),
    ...noRepeats([...Object.keys(data ?? {}), ...Object.keys(binaryData ?? {})], "data, with binaryData,", "key"),
  ];
}

export function secretProblems({ data, stringData, type }: V1Secret): Problem[] {
  return [
    ...entryProblems(stringData, data),
    ...(keysOfType.get(type ?? "") ?? []).flatMap((key) =>
      demand(key in { ...data, ...stringData }, `data[${key}]`, `is missing, which the type ${type} needs`),
    ),
  ];
}

export function claimProblems({ spec }: V1PersistentVolumeClaim): Problem[] {
  const modes = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"];
  return [
    ...required(spec?.accessModes, "spec.accessModes"),
    ...(spec?.accessModes ?? []).flatMap((mode, index) => oneOf(mode, `spec.accessModes[${index}]`, modes)),
    ...demand(
      (amountOf(spec?.resources?.requests?.storage) ?? 0) > 0,
      "spec.resources.requests[storage]",
      "must be above 0",
    ),
  ];
}

function entryProblems(texts: Entries, encoded: Entries): Problem[] {
  const size = (entries: Entries, encoding: BufferEncoding): number =>
    Object.values(entries ?? {}).reduce((sum, value) => sum + Buffer.from(value ?? "", encoding).length, 0);
  return [
    ...Object.keys({ ...texts, ...encoded }).flatMap((key) => requiredIn(key, "a key of data", "fileName")),
    ...demand(size(texts, "utf8") + size(encoded, "base64") <= 2 ** 20, "data", "is larger than 1 MiB"),
  ];
}
