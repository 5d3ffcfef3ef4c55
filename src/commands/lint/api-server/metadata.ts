import type { V1LabelSelector, V1ObjectMeta } from "@kubernetes/client-node";
import { type FormatName, inFormat, requiredIn } from "./formats.ts";
import { demand, each, oneOf, type Problem, required } from "./problem.ts";

const mostAnnotationBytes = 256 * 1024;

export function nameProblems({ name, generateName }: V1ObjectMeta, format: FormatName, longest?: number): Problem[] {
  // The server cuts a prefix to length, and appends to it.
  return generateName && generateName === name
    ? inFormat(generateName.replace(/-$/, "a"), "metadata.generateName", format)
    : requiredIn(name, "metadata.name", format, longest);
}

/** Of an object, or of a template in it. */
export function metadataProblems(metadata: V1ObjectMeta | undefined, field: string): Problem[] {
  const annotations = Object.entries(metadata?.annotations ?? {});
  return [
    ...labelProblems(metadata?.labels, `${field}.labels`),
    ...annotations.flatMap(([key]) => requiredIn(key.toLowerCase(), `a key of ${field}.annotations`, "key")),
    ...demand(
      Buffer.byteLength(annotations.flat().join("")) <= mostAnnotationBytes,
      `${field}.annotations`,
      "is larger than 256 KiB",
    ),
    ...(metadata?.finalizers ?? []).flatMap((name, index) => requiredIn(name, `${field}.finalizers[${index}]`, "key")),
  ];
}

export function labelProblems(labels: Record<string, string> | undefined, field: string): Problem[] {
  return Object.entries(labels ?? {}).flatMap(([key, value]) => [
    ...requiredIn(key, `a key of ${field}`, "key"),
    ...inFormat(value, `${field}[${key}]`, "labelValue"),
  ]);
}

export function selectorProblems(selector: V1LabelSelector | undefined, field: string): Problem[] {
  return [
    ...labelProblems(selector?.matchLabels, `${field}.matchLabels`),
    ...expressionProblems(selector?.matchExpressions, `${field}.matchExpressions`),
  ];
}

export function expressionProblems(
  expressions: V1LabelSelector["matchExpressions"],
  field: string,
  moreOperators: string[] = [],
): Problem[] {
  return each(expressions, field, ({ key, operator, values }, at) => [
    ...requiredIn(key, `${at}.key`, "key"),
    ...required(operator, `${at}.operator`),
    ...oneOf(operator, `${at}.operator`, ["In", "NotIn", "Exists", "DoesNotExist", ...moreOperators]),
    ...(/Exist/.test(operator)
      ? demand(!values?.length, `${at}.values`, `must be empty with ${operator}`)
      : required(values, `${at}.values`)),
  ]);
}
