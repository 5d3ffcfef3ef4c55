import { readFileSync } from "node:fs";
import { packaged } from "../../../package-root.ts";
import { oneLine } from "../../../text.ts";
import { amountOf } from "./formats.ts";
import { demand, isSet, type Problem } from "./problem.ts";

type Fields = Record<string, { type: string; format: string }>;

/** As scripts/kubernetes-fields.mjs wrote them. Only a chart with delete hooks needs them. */
let models: Record<string, Fields> | undefined;

/** The Kubernetes that the client's models describe. */
export const modelsMinor = 34;

/** The client's models give these as strings. */
const quantities =
  /^(?!V1LimitRangeSpec)\w+\.(limits|requests|overhead|sizeLimit|divisor|hard|capacity|podFixed|averageValue)$|^V1LimitRangeItem\.(?!type)|^V2MetricTarget\.value$/;

/** Helm reads YAML 1.1, where these are booleans unless quoted. The parsed manifest no longer shows quotes. */
const oldBoolean = /^(y|n|yes|no|on|off)$/i;

function fieldsOf(type: string): Fields | undefined {
  models ??= JSON.parse(readFileSync(packaged("dist", "kubernetes-fields.json"), "utf8"));
  // A CRD's schema has unions that the models cannot express.
  return type === "V1JSONSchemaProps" ? undefined : models?.[type];
}

/** Holds a value against a type of the Kubernetes client, which is generated from the API server's own description. */
export function typeProblems(value: unknown, type: string, field: string, format = ""): Problem[] {
  if (value === null || value === undefined) return [];
  const must = (met: boolean, what: string): Problem[] =>
    met ? [] : [{ field, says: `is ${oneLine(JSON.stringify(value), 60)}, and must be ${what}` }];
  const isMap = typeof value === "object" && !Array.isArray(value);
  const [, item, entry] = /^Array<(.+)>$|^\{ \[key: string\]: (.+); \}$/.exec(type) ?? [];
  if (item)
    return Array.isArray(value)
      ? value.flatMap((inner, index) => typeProblems(inner, item, `${field}[${index}]`, format))
      : must(false, "a list");
  if (entry)
    return isMap
      ? Object.entries(value).flatMap(([key, inner]) => typeProblems(inner, entry, `${field}[${key}]`, format))
      : must(false, "a map");
  if (format === "quantity") return must(amountOf(value) !== undefined, "a quantity such as 100m or 128Mi");
  if (type === "string" || type === "Date") {
    if (typeof value !== "string") return must(false, typeof value === "object" ? "a string" : "a string in quotes");
    const bytes = value.replace(/[\r\n]/g, "");
    return demand(
      format !== "byte" || (/^[A-Za-z0-9+/]*={0,2}$/.test(bytes) && bytes.length % 4 === 0),
      field,
      "is not base64",
    );
  }
  if (type === "boolean") return must(typeof value === "boolean" || oldBoolean.test(String(value)), "true or false");
  if (type === "number")
    return Number.isInteger(value)
      ? must(format !== "int32" || Math.abs(value as number) < 2 ** 31, "a 32-bit integer")
      : must(false, "an integer, without quotes");
  if (type === "IntOrString")
    return must(typeof value === "string" || Number.isInteger(value), "an integer or a string");
  const fields = fieldsOf(type);
  if (!fields) return [];
  if (!isMap) return must(false, "a map");
  return Object.entries(value).flatMap(([key, inner]) => {
    const path = field ? `${field}.${key}` : key;
    const attribute = Object.hasOwn(fields, key) ? fields[key] : undefined;
    if (!attribute)
      return isSet(inner) ? [{ field: path, says: `is no field in Kubernetes 1.${modelsMinor}`, unknown: true }] : [];
    const problems = typeProblems(
      inner,
      attribute.type,
      path,
      quantities.test(`${type}.${key}`) ? "quantity" : attribute.format,
    );
    return type === "V1Secret" && /^(data|stringData)$/.test(key) ? problems.map(withoutValue) : problems;
  });
}

function withoutValue({ field }: Problem): Problem {
  return { field, says: field.startsWith("data[") ? "is not base64" : "has a value of the wrong type" };
}
