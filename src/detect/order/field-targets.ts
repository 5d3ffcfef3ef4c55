import { listOf } from "../../model/manifest.ts";
import { meansBuiltIn, meansParent } from "../../model/order/references.ts";
import type { Crd, Schema } from "../kinds/crds.ts";
import { endingsOf, type KindNames, type Match } from "./kind-names.ts";

/** A field of a spec, or a printer column. */
export interface Field {
  name: string;
  /** Of one item, if it is a list. */
  schema: Schema;
  description: string;
  /** 1 at the top of the spec. */
  depth: number;
  required: boolean;
  list: boolean;
  /** The CRD was built without descriptions, so the lack of one says nothing. */
  undocumented: boolean;
}

export interface Targets {
  kinds: Crd[];
  form: "reference" | "selector" | "string";
  /** The field is called `cluster`, `instance` or the like. */
  parent: boolean;
}

const referenceSuffix = /((Id|ID|Arn|ARN|Name)s?)?(Ref|Reference|Selector)s?$/;
const nameSuffix = /Names?$/;
const pointerPart = /^(name|namespace|kind|group|api(Group|Version)|uid|resourceVersion|fieldPath)$/;
const podWord = /^(node|secret|namespace|pod)$/;
const plainWord = /^(volume|service|image|host|port|key|file)$/;
const parentWord = /^(cluster|instance|server|deployment)$/;
/** Words that end the names of too many things to mean a kind by themselves. */
const vague =
  /^(template|config|configuration|provider|policy|source|target|resource|type|token|parameter|group|class|pool|backend|set|object|version|definition|spec)$/;
const saysReference = /\bname of\b|\breference|\brefers\b|\bname\b.*\b(CR|resource)\b/i;
/** Most descriptions fail this, which is much quicker than `mention`. */
const mayMention = /ames? of|efer|oints |dentifies/;
const mention =
  /\b(?:[Nn]ames? of|[Rr]eferences?(?: to)?|[Rr]efers to|[Pp]oints (?:to|at)|[Ii]dentifies)\s+(?:[a-z]+\s+){0,3}`?([A-Z]\w+)`?((?:(?:,? or|,|\/) ?(?:an? )?`?[A-Z]\w+`?)*)(\s+(?:CRD?\b|(?:custom )?resource|object))?/;

/** The kinds that one field of `from` refers to. */
export function targetsOf(field: Field, from: Crd, names: KindNames): Targets | undefined {
  const { name, schema } = field;
  const parts = schema.properties;
  // A key beside the name is one of a Secret or a ConfigMap, and choices are no names.
  if ((parts?.key && !parts.kind) || schema.enum) return undefined;
  const form = formOf(field);
  if (!form) return undefined;
  const words = name.replace(form === "string" ? nameSuffix : referenceSuffix, "");
  const match = names.match(words, from);
  const noun = words.toLowerCase();
  // A list of instances or servers is as often a parent's list of its parts.
  const parent =
    !(field.list && form === "string") &&
    (match ? parentWord.test(match.noun) : meansParent(noun) || /(^deployment|Cluster|Instance)$/.test(words));
  if (!match && !parent && !parts && !mayMention.test(field.description)) return undefined;
  const found = (kinds: Crd[]): Targets => ({ kinds, form, parent });

  const stated = parts?.kind && parts.name ? [...listOf(parts.kind.enum), parts.kind.default].filter(Boolean) : [];
  if (parts?.kind?.enum) return found(names.spelt(stated, from));
  if (isOfAnotherProject(parts?.apiGroup ?? parts?.group, names)) return found([]);
  const builtIn = meansBuiltIn(noun);
  const described = describedKinds(field, builtIn, from, names);
  const named = match && isMeant(match, field, { form, parent }, from, builtIn) ? match.kinds : [];
  // The end of a name is a guess, and yields to a kind that is spelt out.
  const certain = [...names.spelt(stated, from), ...described];
  const kinds = certain.length > 0 && match?.fit !== "whole" && !parent ? certain : [...certain, ...named];
  if (kinds.length > 0) return found(parts?.kind || /^global[A-Z]/.test(name) ? names.withTwins(kinds) : kinds);
  return parent && (form !== "string" || field.depth === 1) ? found(namesakeOf(from, names)) : undefined;
}

function formOf({ name, schema }: Field): Targets["form"] | undefined {
  if (/.Selectors?$/.test(name)) return "selector";
  if (referenceSuffix.test(name)) return "reference";
  if (schema.type === "string") return "string";
  const parts = schema.properties;
  if (!parts?.name) return undefined;
  if (parts.kind?.enum) return "reference";
  const all = Object.keys(parts);
  const located = (parts.namespace || (parts.kind && (parts.apiGroup || parts.group))) && all.length <= 6;
  return located || all.every((part) => pointerPart.test(part)) ? "reference" : undefined;
}

function isOfAnotherProject(group: Schema | null | undefined, names: KindNames): boolean {
  const allowed = listOf(group?.enum);
  return allowed.length > 0 && !names.all.some((crd) => allowed.includes(crd.group));
}

/** Whether the field's name is enough to take it for a reference to what it fits. */
function isMeant(
  { kinds, fit, noun, qualified }: Match,
  field: Field,
  { form, parent }: Omit<Targets, "kinds">,
  from: Crd,
  builtIn: boolean,
): boolean {
  // `nodeSelector` and `volumeName` are Kubernetes' own, even if the project has a Node and a Volume.
  const explicit = form === "reference" || (form === "string" && saysReference.test(field.description));
  if (builtIn && (fit !== "whole" || qualified || podWord.test(noun) || (plainWord.test(noun) && !explicit)))
    return false;
  if (fit === "end" && (qualified || vague.test(noun))) return false;
  if (qualified && vague.test(noun)) return false;
  if (form !== "string") return true;

  const { name, description, depth, required, undocumented } = field;
  const isName = nameSuffix.test(name);
  if (qualified && fit !== "whole" && !parent) return false;
  if (depth <= 2 && saysReference.test(description)) return fit !== "end" || isName;
  if (depth > 1 || vague.test(noun) || noun.length < 3) return false;
  if (parent) return fit !== "end" || isName;
  if (fit === "end" || qualified) return false;
  // What an operator makes often notes its maker in an optional `xName`, and there the maker goes first.
  if (required || kinds.some(({ kind }) => from.kind.startsWith(kind))) return true;
  return isName ? undocumented : fit === "whole" && endingsOf(name).length > 1;
}

/** The kinds that a description spells out as what the field refers to. */
function describedKinds(
  { name, schema, description, depth }: Field,
  builtIn: boolean,
  from: Crd,
  names: KindNames,
): Crd[] {
  // The name at the top of a spec is the object's own.
  if (name === "name" && depth === 1) return [];
  const parts = schema.properties;
  const spelt = [description, parts?.name?.description].flatMap((text) => {
    const [, first, others = "", asResource] = mention.exec(String(text ?? "")) ?? [];
    if (!first) return [];
    // One capitalised word may be the product's name or a built-in kind, as in "the name of the Kafka topic".
    const clear = asResource || (!builtIn && (referenceSuffix.test(name) || endingsOf(first).length > 1));
    return clear ? [first, ...others.split(/\W+/)] : [];
  });
  // The examples of a reference to any kind say nothing of what it is used for.
  const ofKind = String((parts?.name && parts.kind?.description) ?? "").replace(
    /\b(examples?|e\.g\.|such as)[\s\S]*/i,
    "",
  );
  const all = [...spelt, ...(ofKind.match(/(?<!^|\. )\b[A-Z]\w+/g) ?? [])];
  return all.length > 0 ? names.spelt(all, from) : [];
}

/** The kind that `from` is named after, for a field that says only `cluster`: KafkaConnect for KafkaConnector. */
function namesakeOf(from: Crd, names: KindNames): Crd[] {
  return names.all
    .filter(({ kind }) => kind !== from.kind && from.kind.startsWith(kind))
    .toSorted((one, other) => other.kind.length - one.kind.length)
    .slice(0, 1);
}
