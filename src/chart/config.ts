import { join } from "node:path";
import * as z from "zod";
import { Failure } from "../failure.ts";
import { parseYaml, readText } from "./files.ts";

export const configFile = ".finalizer-guard.yaml";
export const scopes = ["release", "namespace", "cluster"] as const;

const label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const customResource = z
  .string()
  .regex(new RegExp(`^${label}(\\.${label}){2,}$`), "expected PLURAL.GROUP, such as kafkatopics.kafka.strimzi.io");
const anyResource = z
  .string()
  .regex(new RegExp(`^${label}(\\.${label})*$`), "expected PLURAL or PLURAL.GROUP, such as ingresses.networking.k8s.io")
  .refine((resource) => resource !== "secrets", "the guard never reads Secrets");
const texts = z.array(z.string()).optional();

export const orderSchema = z.array(z.array(customResource).min(2));
export const carrierSchema = z.strictObject({
  resource: anyResource,
  finalizers: z.array(z.string().min(1)).optional(),
});

const configSchema = z.strictObject({
  version: z
    .literal(1, "this plugin reads version 1; a later one needs `helm plugin update finalizer-guard`")
    .optional(),
  scope: z.enum(scopes).optional(),
  image: z.string().optional(),
  kinds: z
    .strictObject({ add: z.array(customResource).optional(), exclude: z.array(customResource).optional() })
    .optional(),
  operators: z.strictObject({ add: texts, exclude: texts }).optional(),
  order: orderSchema.optional(),
  carriers: z.array(carrierSchema).optional(),
  render: z
    .strictObject({
      valueFiles: texts,
      set: texts,
      setString: texts,
      releaseName: z.string().optional(),
      kubeVersion: z.string("expected a version in quotes").optional(),
      apiVersions: texts,
    })
    .optional(),
});

export type Config = z.infer<typeof configSchema>;

export function parseConfig(text: string): Config {
  const documents = parseYaml(text, configFile, true).filter((document) => document !== null);
  if (documents.length > 1)
    throw new Failure(`${configFile} holds ${documents.length} documents`, "Merge them into one.");
  const parsed = configSchema.safeParse(withoutEmptyKeys(documents[0] ?? {}));
  if (parsed.success) return parsed.data;
  throw new Failure(
    `${configFile} is not valid: ${describeIssues(parsed.error)}`,
    "Correct it; docs/configuration.md lists every key.",
  );
}

export function readConfig(folder: string): Config {
  return parseConfig(readText(join(folder, configFile)) ?? "");
}

export function describeIssues({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => `${path.join(".") || "at the top"}: ${message}`).join("; ");
}

/** A key whose entries are all commented out is null in YAML, and means the same as no key. */
function withoutEmptyKeys(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value) || depth > 1) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) =>
      inner === null ? [] : [[key, withoutEmptyKeys(inner, depth + 1)]],
    ),
  );
}
