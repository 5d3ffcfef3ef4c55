import { domainOf } from "../../model/finalizer.ts";
import { listOf } from "../../model/manifest.ts";
import { isPodField, meansBuiltIn, meansKind, meansParent, nounOf } from "../../model/order/references.ts";
import type { Crd, Schema } from "../kinds/crds.ts";

export interface SchemaReference {
  to: string;
  field: string;
  /** It lies at the top of the spec and is named like a reference. Others are more often optional extras. */
  main: boolean;
}

const deepest = 4;

/** The kinds that a CRD's spec clearly refers to, or creates from a template. */
export function referencesInSchema(crd: Crd, all: Crd[]): SchemaReference[] {
  const own = projectOf(crd.group);
  const project = all.filter(({ group }) => projectOf(group) === own);
  const found = new Map<string, string>();
  const visit = (schema: Schema | null | undefined, path: string[]): void => {
    for (const [field, outer] of Object.entries(schema?.properties ?? {})) {
      if (!outer || isPodField(field)) continue;
      const targets = targetsOf(field, outer, path.length, crd, project).filter((target) => target !== crd);
      for (const { resource } of targets)
        if (!found.has(resource) || path.length === 1) found.set(resource, [...path, field].join("."));
      const inner = outer.items ?? outer;
      if (targets.length === 0 && path.length < deepest && inner.properties) visit(inner, [...path, field]);
    }
  };
  visit(crd.schema?.properties?.spec, ["spec"]);
  return [...found].map(([to, field]) => ({ to, field, main: /^spec\.\w+(Ref|Reference|Selector)s?$/.test(field) }));
}

function targetsOf(field: string, outer: Schema, depth: number, from: Crd, project: Crd[]): Crd[] {
  const schema = outer.items ?? outer;
  const parts = Object.keys(schema.properties ?? {});
  const pointer =
    parts.includes("name") && parts.every((part) => /^(name|namespace|kind|group|api(Group|Version)|uid)$/.test(part));
  const shaped = /(ref|reference|selector)s?$/i.test(field) || pointer;
  const kindField = schema.properties?.kind;
  const stated = kindField
    ? project.filter(({ kind }) => [...listOf(kindField.enum), kindField.default].includes(kind))
    : [];
  if (stated.length > 0 && parts.includes("name")) return stated;

  const template =
    depth === 1 && /.(spec|template)$/i.test(field) && field.toLowerCase().replace(/(spec|template)$/, "");
  if (template) return project.filter(({ kind }) => kind.toLowerCase() === template && from.kind.includes(kind));
  const description = String(outer.description ?? "");
  // A bare string is a reference only if its description says so.
  const described =
    depth <= 2 &&
    schema.type === "string" &&
    /\bname of\b|\breference|\brefers\b|\bname\b.*\b(CR|resource)\b/i.test(description);
  if (!shaped && !described) return [];
  const noun = nounOf(field);
  const meant = closest(
    project.filter(({ kind }) => meansKind(noun, kind)),
    noun,
    from,
  );
  if (meant.length > 0 || !shaped || meansBuiltIn(noun) || !meansParent(noun)) return meant;
  return project.filter(({ kind }) => kind !== from.kind && from.kind.startsWith(kind)).slice(0, 1);
}

/** Of several kinds that a word fits, the one that it names exactly, or else the one most like the referring kind. */
function closest(fitting: Crd[], noun: string, from: Crd): Crd[] {
  const score = ({ kind, group }: Crd): number => {
    let shared = 0;
    while (shared < kind.length && kind[shared] === from.kind[shared]) shared++;
    return (
      ([noun, noun.replace(/s$/, "")].includes(kind.toLowerCase()) ? 1000 : 0) +
      (group === from.group ? 100 : 0) +
      shared
    );
  };
  const best = Math.max(...fitting.map(score));
  return fitting.filter((crd) => score(crd) === best);
}

/** `karpenter.sh` and `karpenter.k8s.aws` are one project. */
function projectOf(group: string): string {
  return domainOf(group.replace(/\.k8s\.(?!io$)/, ".")).split(".")[0] ?? group;
}

/** The kind that a kind is named after: Kafka for KafkaTopic, CephCluster for CephBlockPool, Runner for RunnerSet. */
export function namesakeOf(crd: Crd, all: Crd[]): Crd | undefined {
  const group = all.filter((other) => other.group === crd.group);
  const member = group.find(({ kind }) => `${kind}Set` === crd.kind);
  if (member) return member;
  const hubs = group.filter(({ kind }) => {
    const family = kind.replace(/Cluster$/, "");
    const members = group.filter((other) => other.kind !== kind && other.kind.startsWith(family));
    const sets = members.some((other) => other.kind === `${kind}Set`);
    return family !== "" && !sets && crd.kind.startsWith(family) && members.length >= (group.length - 1) * 0.75;
  });
  return hubs.length === 1 && hubs[0] !== crd ? hubs[0] : undefined;
}
