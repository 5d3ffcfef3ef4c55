import { valuesJsonSchema } from "../values.ts";

/** What the templates accept at each path below `finalizerGuard`. `*` stands for any key, and `[]` for any element. */
export type ValueRules = Record<string, string>;

interface JsonSchema {
  type?: string | string[];
  enum?: unknown[];
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
}

const flag = "true or false";
const types: Record<string, string> = { boolean: flag, object: "a map", array: "a list" };

const securityFields = { runAsUser: "a number", runAsGroup: "a number", runAsNonRoot: "a boolean" };
const all = (rule: string, names: string): ValueRules =>
  Object.fromEntries(names.split(" ").map((name) => [name, rule]));
const profiles = all("a map", "seccompProfile appArmorProfile seLinuxOptions windowsOptions");

/** Kubernetes would check these only when the Job is created, and that is at the uninstall. */
const podFields: Record<string, ValueRules> = {
  resources: { ...all("a map", "requests limits"), claims: "a list" },
  podSecurityContext: {
    ...securityFields,
    ...profiles,
    fsGroup: "a number",
    ...all("a string", "fsGroupChangePolicy supplementalGroupsPolicy seLinuxChangePolicy"),
    ...all("a list", "supplementalGroups sysctls"),
  },
  securityContext: {
    ...securityFields,
    ...profiles,
    ...all("a boolean", "allowPrivilegeEscalation privileged readOnlyRootFilesystem"),
    capabilities: "a map",
    procMount: "a string",
  },
  affinity: all("a map", "nodeAffinity podAffinity podAntiAffinity"),
  "tolerations[]": { ...all("a string", "key operator value effect"), tolerationSeconds: "a number" },
  "imagePullSecrets[]": { name: "a string" },
  "networkPolicy.egress[]": all("a list", "ports to"),
  nodeSelector: { "*": "a string" },
  podLabels: { "*": "a string" },
  podAnnotations: { "*": "a string" },
};

/** The templates check values by this table, so that they and the plugin accept the same. */
export function valueRules(): ValueRules {
  const rules: ValueRules = {};
  const visit = (schema: JsonSchema, path: string): void => {
    const forms = schema.anyOf ?? [schema];
    rules[path] = forms
      .flatMap(({ type = "", enum: choices }) => choices ?? [type].flat().map((name) => types[name] ?? `a ${name}`))
      .join(" or ");
    for (const { properties = {}, additionalProperties, items } of forms) {
      for (const [key, inner] of Object.entries(properties)) visit(inner, `${path}.${key}`);
      if (typeof additionalProperties === "object") visit(additionalProperties, `${path}.*`);
      if (items) visit(items, `${path}[]`);
    }
  };
  visit(valuesJsonSchema(), "");
  for (const [path, fields] of Object.entries(podFields))
    for (const [key, rule] of Object.entries(fields)) rules[`.${path}.${key}`] = rule;
  return rules;
}
