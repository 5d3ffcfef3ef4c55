import type { Crd, Schema } from "../kinds/crds.ts";
import type { KindNames } from "./kind-names.ts";

const templateSuffix = /(?<=.)(Spec|Template|TemplateSpec|Metadata)s?$/;
const builtInTemplate =
  /^(pod|job|cronjob|service|deployment|statefulset|daemonset|ingress|route|secret|role|volume|node)$/;
/** Fewer shared fields than this are chance. */
const fewestFields = 4;

/** The kinds whose objects `from` makes from one field at the top of its spec. */
export function kindsMadeFrom(field: string, schema: Schema, from: Crd, names: KindNames): Crd[] {
  // A blueprint holds a spec too, and makes nothing.
  if (schema.type === "string" || /(Template|Class|Definition)$/.test(from.kind)) return [];
  const words = field.replace(templateSuffix, "");
  const match = words === field ? undefined : names.match(words, from);
  if (match && !match.qualified && match.fit !== "end" && !builtInTemplate.test(match.noun)) return match.kinds;
  if (!/(^t|T)emplates?$|(^s|S)pec$/.test(field)) return [];
  const held = Object.keys((schema.properties?.spec ?? schema).properties ?? {});
  return held.length < fewestFields ? [] : names.all.filter((crd) => isSpecOf(crd, held));
}

function isSpecOf(crd: Crd, held: string[]): boolean {
  const own = crd.schema?.properties?.spec?.properties ?? {};
  const shared = held.filter((field) => field in own).length;
  return shared >= fewestFields && shared >= 0.8 * Math.max(held.length, Object.keys(own).length);
}

/** Its name says that it makes others, so whatever they say of it only points back. */
export function isMaker({ kind }: Crd): boolean {
  return /.(Set|Pool|Deployment|Schedule)$|^(Scheduled|Cron)[A-Z]/.test(kind);
}

/** RunnerSet makes Runners, ScheduledBackup Backups, and AddressClaim Addresses. Both names are in lower case. */
export function isNamedForMaking(maker: string, made: string): boolean {
  return [`${made}set`, `${made}claim`, `${made}schedule`, `scheduled${made}`, `cron${made}`].includes(maker);
}
