import * as z from "zod";
import { scopes } from "../model/plan.ts";
import { defaultImage, parseImage } from "./image.ts";

const map = z.looseObject({});
const maps = z.array(map);
const labels = z.record(z.string(), z.string());

/** YAML reads an unquoted `yes` as true, which would select other objects than were meant. */
export const selectorSchema = z
  .strictObject({
    matchLabels: labels,
    matchExpressions: z.array(
      z.strictObject({
        key: z.string(),
        operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
        values: z.array(z.string()).optional(),
      }),
    ),
  })
  .partial();

/** The `finalizerGuard` values. Every key is optional, since the library holds the defaults. */
export const valuesSchema = z
  .strictObject({
    enabled: z.boolean(),
    scope: z.enum(scopes),
    purge: z.boolean(),
    onStrand: z.enum(["abort", "warn"]),
    dryRun: z.boolean(),
    timeoutSeconds: z.number().min(1),
    allowHarmfulUpgrade: z.union([z.boolean(), z.number()]),
    selector: selectorSchema,
    namespaceGuard: z.union([
      z.boolean(),
      z.strictObject({ enabled: z.boolean() }).transform(({ enabled }) => enabled),
    ]),
    argocd: z.boolean(),
    image: z.union([
      z.string(),
      z
        .strictObject({
          registry: z.string(),
          repository: z.string(),
          tag: z.union([z.string(), z.number()]).transform(String),
          digest: z.string(),
          pullPolicy: z.enum(["Always", "IfNotPresent", "Never"]),
        })
        .partial(),
    ]),
    rbac: z
      .strictObject({
        create: z.boolean(),
        serviceAccountName: z.string(),
        clusterWide: z.union([z.boolean(), z.enum(["auto"])]),
      })
      .partial(),
    networkPolicy: z.strictObject({ enabled: z.boolean(), egress: maps }).partial(),
    ttlSecondsAfterFinished: z.number().min(1),
    resources: map,
    podSecurityContext: map,
    securityContext: map,
    imagePullSecrets: z.array(z.union([z.string(), map])),
    nodeSelector: map,
    tolerations: maps,
    affinity: map,
    priorityClassName: z.string(),
    podLabels: map,
    podAnnotations: map,
  })
  .partial();

export type GuardValues = z.infer<typeof valuesSchema>;

/** `rbac.create` has none: it follows the chart. */
export const defaultValues = {
  enabled: true,
  scope: "release",
  purge: false,
  onStrand: "abort",
  dryRun: false,
  timeoutSeconds: 270,
  allowHarmfulUpgrade: false,
  selector: {},
  namespaceGuard: false,
  argocd: false,
  image: { ...parseImage(defaultImage), pullPolicy: "IfNotPresent" },
  rbac: { serviceAccountName: "", clusterWide: "auto" },
  networkPolicy: { enabled: false, egress: [{ ports: [{ port: 443 }, { port: 6443 }] }] },
  ttlSecondsAfterFinished: 3600,
  resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { cpu: "1", memory: "128Mi" } },
  podSecurityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
  securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
  imagePullSecrets: [],
  nodeSelector: {},
  tolerations: [],
  affinity: {},
  priorityClassName: "",
  podLabels: {},
  podAnnotations: {},
} satisfies GuardValues;

/** The maps whose defaults are joined with what is given, unless a null removes one. */
export const joinedMaps = ["resources", "podSecurityContext", "securityContext"] as const;

export function valuesJsonSchema(): object {
  const { $schema: _, ...schema } = z.toJSONSchema(valuesSchema, {
    target: "draft-7",
    io: "input",
    override: ({ jsonSchema }) => {
      delete jsonSchema.propertyNames;
      if (jsonSchema.properties && Object.keys(jsonSchema.properties).length === 0) {
        delete jsonSchema.properties;
        delete jsonSchema.additionalProperties;
      }
    },
  });
  return schema;
}
