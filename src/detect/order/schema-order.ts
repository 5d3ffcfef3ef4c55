import { groupBy } from "../../collections.ts";
import { listOf } from "../../model/manifest.ts";
import { type Edge, ranks } from "../../model/order/order.ts";
import { isPodField, meansParent } from "../../model/order/references.ts";
import type { Crd, Schema } from "../kinds/crds.ts";
import { type Field, type Targets, targetsOf } from "./field-targets.ts";
import { KindNames, projectOf } from "./kind-names.ts";
import { isMaker, isNamedForMaking, kindsMadeFrom } from "./templates.ts";

export interface SchemaEdge extends Edge {
  field: string;
  /** The field says that it names the parent. */
  parent?: boolean;
}

interface Finding {
  from: Crd;
  to: Crd;
  field: string;
  form: Targets["form"] | "template";
  rank: number;
  parent?: boolean;
}

const deepest = 4;
const exclusion = /[eE]xclu[ds]|^ignore/;
const podPart = /^(pod(Template|Spec)\w*|\w*[sS]ecurityContext|volumeClaimTemplates?|sidecars|extra(Env|Volume)\w*)$/;

/** What the specs of these CRDs refer to or make, each with the weight of its evidence. No status counts. */
export function edgesInSchemas(crds: Crd[]): SchemaEdge[] {
  const projects = [...groupBy(crds, ({ group }) => projectOf(group)).values()].filter(({ length }) => length > 1);
  return projects.flatMap((project) => {
    const names = new KindNames(project);
    const findings = project.flatMap((crd) => [...findingsInSpec(crd, names), ...findingsInColumns(crd, names)]);
    return withoutBackReferences(findings.filter(({ from, to }) => from !== to)).map(
      ({ from, to, field, rank, parent }) => ({
        from: from.resource,
        to: to.resource,
        field,
        rank,
        parent,
      }),
    );
  });
}

function findingsInSpec(from: Crd, names: KindNames): Finding[] {
  const spec = from.schema?.properties?.spec;
  const undocumented = Object.values(spec?.properties ?? {}).every((schema) => !schema?.description);
  const found: Finding[] = [];
  const visit = (holder: Schema, path: string, depth: number): void => {
    for (const name in holder.properties) {
      const outer = holder.properties[name];
      const schema = outer?.items ?? outer;
      if (!outer || !schema || schema.type === "boolean" || schema.type === "integer" || isPodField(name)) continue;
      const made = depth === 1 ? kindsMadeFrom(name, schema, from, names) : [];
      const rank = isMaker(from) ? ranks.schema : ranks.faint;
      for (const to of made) found.push({ from, to, field: `${path}.${name}`, form: "template", rank });
      if (made.some((to) => to !== from) || podPart.test(name) || exclusion.test(name)) continue;
      // Far down, a string has to be called a name or a reference.
      if (depth > 2 && schema.type === "string" && !/(^n|N)ames?$|Ref/.test(name)) continue;
      const required = Array.isArray(holder.required) && holder.required.includes(name);
      const field: Field = {
        name,
        schema,
        description: String(outer.description ?? ""),
        depth,
        required,
        list: outer !== schema,
        undocumented,
      };
      const targets = targetsOf(field, from, names);
      if (targets) found.push(...findingsOf(targets, field, `${path}.${name}`, from));
      if (targets?.kinds.length || depth >= deepest || !schema.properties || isOfPod(schema)) continue;
      // Crossplane's providers keep the real spec one level down.
      visit(schema, `${path}.${name}`, name === "forProvider" ? depth : depth + 1);
    }
  };
  if (spec) visit(spec, "spec", 1);
  return found;
}

/** A pod's spec or one of its volumes, under whatever name. */
function isOfPod({ properties }: Schema): boolean {
  return Boolean(properties?.containers ?? properties?.emptyDir);
}

function findingsOf(targets: Targets, field: Field, path: string, from: Crd): Finding[] {
  return targets.kinds.flatMap((to) => {
    const rank = weigh(targets, field, from, to);
    return rank === undefined ? [] : { from, to, field: path, form: targets.form, parent: targets.parent, rank };
  });
}

/** The rank of a reference, or nothing if it does not tell the order. */
function weigh({ form, parent }: Targets, field: Field, from: Crd, to: Crd): number | undefined {
  const { list } = field;
  const top = field.depth === 1;
  if (form === "selector" && !parent && selectsChildren(from, to)) return undefined;
  // A service that was once filled from a backup no longer needs it, while its own backups need the service.
  if (/(Backup|Snapshot)$/.test(to.kind) && !/Restore|Backup|Snapshot/.test(from.kind)) return undefined;
  if (isNamedForMaking(to.kind.toLowerCase(), from.kind.toLowerCase())) return undefined;
  if (parent && field.depth <= 2) return top && !list ? ranks.schema : ranks.likely;
  if (!top || form === "selector") return ranks.faint;
  // A list may be one of children, so it yields to any single reference back.
  if (list) return /Ref(erence)?s?$/.test(field.name) ? ranks.selector : ranks.faint;
  return field.required ? ranks.schema : ranks.likely;
}

/** A server picks up its rules with a selector, and runs on when they have gone. */
function selectsChildren(from: Crd, to: Crd): boolean {
  const runsPods = ({ schema }: Crd): boolean =>
    ["replicas", "replicaCount", "image", "tolerations", "podTemplate"].some(
      (field) => schema?.properties?.spec?.properties?.[field],
    );
  return to.kind.startsWith(from.kind) || (runsPods(from) && !runsPods(to));
}

/** A column such as `Cluster` shows the parent even where that is named in a label, which no schema has. */
function findingsInColumns(from: Crd, names: KindNames): Finding[] {
  type Column = { name?: string; jsonPath?: string };
  const { versions } = from.manifest.spec as { versions?: { name: string; additionalPrinterColumns?: Column[] }[] };
  const columns = listOf(listOf(versions).find(({ name }) => name === from.storedVersion)?.additionalPrinterColumns);
  return columns.flatMap(({ name: title, jsonPath }) => {
    const name = String(title).toLowerCase();
    if (!meansParent(name) || !/^\.(spec|metadata\.labels)\b/.test(String(jsonPath))) return [];
    const column: Field = {
      name,
      schema: { type: "string" },
      description: "",
      depth: 1,
      required: true,
      list: false,
      undocumented: true,
    };
    return (targetsOf(column, from, names)?.kinds ?? []).map(
      (to): Finding => ({ from, to, field: `the column ${title}`, form: "string", rank: ranks.likely }),
    );
  });
}

/**
 * What is made from a template often names its maker. If the maker's name leaves no doubt, that is ignored. Otherwise a
 * bare string weighs as much as the template, since people may make such objects too.
 */
function withoutBackReferences(findings: Finding[]): Finding[] {
  const templates = findings.filter(({ form }) => form === "template");
  return findings.flatMap((finding) => {
    const { from, to, form } = finding;
    if (form === "template" || !templates.some((template) => template.from === to && template.to === from))
      return finding;
    return isMaker(to) ? [] : form === "string" ? { ...finding, rank: ranks.faint } : finding;
  });
}
