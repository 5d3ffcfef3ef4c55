import { join } from "node:path";
import * as z from "zod";
import { Failure } from "../failure.ts";
import { scopes } from "../model/plan.ts";
import { choicesSchema } from "./choices.ts";
import { parseYaml, readText } from "./files.ts";

export const configFile = ".finalizer-guard.yaml";

const texts = z.array(z.string()).optional();

const needsReason = "a suppression needs a reason";
const suppression = z.strictObject({
  rule: z.string(),
  reason: z.string(needsReason).trim().min(1, needsReason),
  /** Only findings about an object of this name, or in this file. */
  only: z.string().optional(),
});

const configSchema = z.strictObject({
  version: z.literal(1, "expected the number 1; a later version needs `helm plugin update finalizer-guard`").optional(),
  scope: z.enum(scopes).optional(),
  image: z.string().optional(),
  namespaceGuard: z.boolean().optional(),
  ...choicesSchema.shape,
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
  lint: z.strictObject({ ignore: z.array(suppression).optional() }).optional(),
});

export type Config = z.infer<typeof configSchema>;

export function parseConfig(text: string, name = configFile): Config {
  const documents = parseYaml(text, name, true).filter((document) => document !== null);
  if (documents.length === 0) return {};
  if (documents.length > 1) throw new Failure(`${name} holds ${documents.length} documents`, "Merge them into one.");
  const parsed = configSchema.safeParse(withoutEmptyKeys(documents[0] ?? {}));
  if (parsed.success) return parsed.data;
  throw new Failure(
    `${name} is not valid: ${describeIssues(parsed.error)}`,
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
