import type { KubeObject, LabelSelector } from "../kube-object.ts";

/** A label or a spec field that may name or select another object. */
export interface Reference {
  /** What the field says that it points at: `cluster` for `clusterRef` and for `strimzi.io/cluster`. */
  noun: string;
  /** The field is shaped like a reference, and is not just a string. */
  explicit: boolean;
  /** The key, if it is a label. */
  label?: string;
  name?: string;
  namespace?: string;
  kind?: string;
  selector?: LabelSelector;
}

const suffix = /[-_]?(ref|reference|name|selector)s?$/i;
const builtInNoun =
  /(secret|configmap|serviceaccount|storageclass|priorityclass|runtimeclass|ingressclass|volume|claim|container|namespace|port|host|image|scheduler|file|key)s?$|^(pod|node|service)s?$/;
const podFields =
  /^(affinity|tolerations|env|envFrom|volumes|volumeMounts|(init)?[cC]ontainers|metadata|labels|annotations|topologySpreadConstraints)$/;
const deployerLabel = /(^|\.)(kubernetes\.io|helm\.sh|argoproj\.io|fluxcd\.io)\/|^(app|release|chart|heritage|name)$/;
const parentNoun = /^(cluster|instance|parent|server|owner)$/;
const objectName = /^[a-z0-9][-a-z0-9.]{0,252}$/;
const mostPlainStrings = 16;

export function nounOf(field: string): string {
  return field.replace(/^.*\//, "").replace(suffix, "").replace(suffix, "").replace(/[-_.]/g, "").toLowerCase();
}

/** `store` and `secretstore` both mean SecretStore, and so does `defaultsecretstore`. */
export function meansKind(noun: string, kind: string): boolean {
  const name = kind.toLowerCase();
  return [noun, noun.replace(/e?s$/, ""), noun.replace(/s$/, "")].some(
    (word) => word.length > 2 && (word.endsWith(name) || (name.endsWith(word) && !builtInNoun.test(word))),
  );
}

export function meansBuiltIn(noun: string): boolean {
  return builtInNoun.test(noun);
}

export function meansParent(noun: string): boolean {
  return parentNoun.test(noun);
}

export function isPodField(field: string): boolean {
  return podFields.test(field);
}

export function referencesOf({ metadata, spec }: KubeObject): Reference[] {
  const found: Reference[] = [];
  for (const [key, name] of Object.entries(metadata.labels ?? {})) {
    const noun = nounOf(key);
    if (!deployerLabel.test(key) && objectName.test(name))
      found.push({ noun, name, label: key, explicit: meansParent(noun) });
  }
  let plainStrings = 0;
  const visit = (field: string, value: unknown, depth: number): void => {
    if (depth > 6 || isPodField(field)) return;
    if (Array.isArray(value)) {
      for (const element of value) visit(field, element, depth + 1);
      return;
    }
    const noun = nounOf(field);
    const explicit = suffix.test(field) || meansParent(noun);
    if (typeof value === "string") {
      const wanted = noun && objectName.test(value) && (explicit || (depth < 3 && plainStrings++ < mostPlainStrings));
      if (wanted) found.push({ noun, name: value, explicit: explicit && !/name$/i.test(field) });
    } else if (typeof value === "object" && value !== null) {
      const fields = value as Record<string, unknown>;
      const selector = /selector$/i.test(field) ? asSelector(fields) : undefined;
      const [name, namespace, kind] = [fields.name, fields.namespace, fields.kind].map(asText);
      if (selector) found.push({ noun, selector, explicit: noun !== "" });
      else if (name && depth > 0) found.push({ noun, name, namespace, kind, explicit });
      if (!selector)
        for (const [key, child] of Object.entries(fields)) if (key !== "kind") visit(key, child, depth + 1);
    }
  };
  visit("", spec, 0);
  return found;
}

function asText(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

function asSelector(fields: Record<string, unknown>): LabelSelector | undefined {
  const { matchLabels, matchExpressions } = fields;
  if (matchLabels || matchExpressions) {
    const expressions = Array.isArray(matchExpressions) ? matchExpressions.filter(Boolean) : [];
    return { matchLabels: Object(matchLabels), matchExpressions: expressions };
  }
  const values = Object.values(fields);
  const plain = values.length > 0 && !("name" in fields) && values.every((value) => typeof value === "string");
  return plain ? { matchLabels: fields as Record<string, string> } : undefined;
}
