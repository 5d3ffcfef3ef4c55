import { listOf } from "../../model/manifest.ts";
import { isPodField } from "../../model/order/references.ts";
import type { Schema } from "../kinds/crds.ts";
import type { Harm, Topic } from "./data-sign.ts";
import { topicOf, topics } from "./words.ts";

// Any operator that runs pods may copy these from Kubernetes' types, whatever it does.
const podSetting =
  /^(imagePullSecrets?|pullSecrets?|(pod|container)?[sS]ecurityContext|\w+Probe|preStop|postStart|ports|dnsConfig|host(Aliases|Network|PID|IPC|Users)|(automount)?[sS]erviceAccount(Name|Token)?|ephemeralContainers)$/;
const deletionChoice = /^(delete|retain|orphan|destroy|purge|wipe-?out|abandon)/i;
const deletionText =
  /\b(on|upon|after|during|before) deletion\b|\b(is|are|be|being|gets?) (also |then )?(\w+ly )?(deleted|destroyed|dropped|erased)\b/i;
/** Most descriptions fail this, which is much quicker than `deletionText`. */
const deletionWord = /delet|destroyed|dropped|erased/i;
const outsideId = /^(id|uuid|arn)$|[a-z](ID|Id|ARN|Arn)$/;
const deepest = 8;

interface Field {
  resource: string;
  path: string[];
  schema: Schema;
}

/** Of the telling fields that lie nearest to the top of any of these kinds, the gravest. */
export function fieldSignIn(kinds: Omit<Field, "path">[]): Harm | undefined {
  let level = kinds.flatMap((kind) => childrenOf({ ...kind, path: [] }));
  for (let depth = 0; depth < deepest; depth++) {
    const said = level.map(topicAt);
    const topic = topics.find((one) => said.includes(one));
    if (topic) {
      const { resource, path } = level[said.indexOf(topic)] as Field;
      return { type: "field", resource, field: path.join("."), topic };
    }
    level = level.filter(({ schema }) => schema.type !== "string").flatMap(childrenOf);
  }
  return undefined;
}

function topicAt({ path, schema }: Field): Topic | undefined {
  const name = path.at(-1) as string;
  if (path.length === 1 && /^(apiVersion|kind|spec|status)$/.test(name)) return undefined;
  // A status tells of the operator's own work too, such as the URL that it serves. An id there was given by someone else.
  if (path[0] === "status") return outsideId.test(name) ? "endpoint" : undefined;
  if (isDeletionChoice(schema.default) || listOf((schema.items ?? schema).enum).some(isDeletionChoice))
    return "deletion";
  const description = String(schema.description ?? "");
  return topicOf(name) ?? (deletionWord.test(description) && deletionText.test(description) ? "deletion" : undefined);
}

function isDeletionChoice(choice: unknown): boolean {
  return typeof choice === "string" && deletionChoice.test(choice);
}

function childrenOf({ resource, path, schema }: Field): Field[] {
  const values = typeof schema.additionalProperties === "object" ? schema.additionalProperties : undefined;
  const element = schema.items ?? values;
  if (element) return childrenOf({ resource, path, schema: element });
  return Object.entries(schema.properties ?? {})
    .filter(([name]) => !isPodField(name) && !podSetting.test(name) && name !== "conditions")
    .map(([name, child]) => ({ resource, path: [...path, name], schema: child ?? {} }));
}

/** Whether an object's spec may hold fields that the schema does not name. */
export function isOpen(schema: Schema): boolean {
  const spec = schema.properties?.spec ?? schema;
  return spec["x-kubernetes-preserve-unknown-fields"] === true || Object.keys(spec.properties ?? {}).length === 0;
}
