import { groupBy } from "../../collections.ts";
import { splitResource } from "../../model/kube-object.ts";
import type { Crd } from "../kinds/crds.ts";
import { projectOf } from "./kind-names.ts";
import type { SchemaEdge } from "./schema-order.ts";
import { isNamedForMaking } from "./templates.ts";

export type Convention = "main-kind" | "supporting-kind" | "node-pool";

export interface NameEdge {
  from: string;
  to: string;
  /** Absent if it is simply named after the other. */
  convention?: Convention;
}

interface Named {
  resource: string;
  group: string;
  /** In lower case, since without a CRD there is only the plural to go by. */
  name: string;
  kind?: string;
  references: SchemaEdge[];
}

/** What lives in a service, or is done to it. */
const content =
  /^(user|role|grant|acl|topic|queue|schema|database|table|client|connector|backup|backupschedule|scheduledbackup|restore|snapshot|job|run|binding|attachment|association|member|membership)$/;
/** What a kind is made from, or looked after by. */
const servingWords = "class|template|definition|provider|manager|controller";
const serving = new RegExp(`^(${servingWords})$`);
/** What a kind may just as well need as contain. */
const neededWords = `${servingWords}|config|configuration|setting|profile|preset|version|catalog|image|store|storage|location|target|repo|repository|issuer|connection|credential|secret|policy`;
const needed = new RegExp(`^(${neededWords})$`);
const endsAsNeeded = new RegExp(`(${neededWords})$`);

/** The order that the names of kinds suggest, beside what their schemas show. */
export function edgesByName(resources: string[], crds: Crd[], inSchemas: SchemaEdge[]): NameEdge[] {
  const kinds = new Map(crds.map(({ resource, kind }) => [resource, kind]));
  const references = groupBy(inSchemas, ({ from }) => from);
  const all = resources.map((resource): Named => {
    const { plural, group } = splitResource(resource);
    const kind = kinds.get(resource);
    return {
      resource,
      group,
      kind,
      name: kind?.toLowerCase() ?? singularOf(plural),
      references: references.get(resource) ?? [],
    };
  });
  const groups = groupBy(
    all.filter(({ name }) => name !== "*"),
    ({ group }) => group,
  );
  return [...groups.values()].flatMap(edgesInGroup);
}

function singularOf(plural: string): string {
  return plural.replace(/ies$/, "y").replace(/(?<=ss|us|x|ch|sh)es$|s$/, "");
}

function edgesInGroup(group: Named[]): NameEdge[] {
  const head = headOfFamily(group);
  const main = head ? undefined : mainKind(group);
  return group.flatMap((kind) => {
    const edges = group.flatMap((other) => edgesBetween(kind, other, group, other === head || other === main));
    const held = main && kind !== main && !endsAsNeeded.test(kind.name) && !kind.name.endsWith("cluster");
    return held ? [...edges, edge(kind, main, "main-kind")] : edges;
  });
}

function edge(from: Named, to: Named, convention?: Convention): NameEdge {
  return { from: from.resource, to: to.resource, convention };
}

/** What follows if `kind` is named after `other`. That `leads` if it is the head of its family, or the main kind. */
function edgesBetween(kind: Named, other: Named, group: Named[], leads: boolean): NameEdge[] {
  if (kind === other || !kind.name.includes(other.name.replace(/cluster$/, ""))) return [];
  if (isNamedForMaking(kind.name, other.name)) return [edge(kind, other)];
  const rest = restOf(kind, other);
  if (rest === undefined) return [];
  if (content.test(rest)) {
    // A DatabaseRole that names its cluster lives there, and not in a Database.
    const parents = kind.references.filter(({ parent }) => parent).map(({ to }) => to);
    if (!leads && parents.length > 0 && !parents.includes(other.resource)) return [];
    return [edge(kind, other), ...poolsOf(other, group).map((pool) => edge(kind, pool, "node-pool"))];
  }
  // A KafkaManager may be an addition to Kafka, and an Alertmanager is no Alert's manager.
  const isWord = kind.name === other.name + rest && !kind.kind?.endsWith(rest);
  if (rest === "class" || (!leads && isWord && serving.test(rest))) return [edge(other, kind, "supporting-kind")];
  return leads && !(other.name.endsWith("cluster") ? needed : endsAsNeeded).test(rest) ? [edge(kind, other)] : [];
}

/** What a kind's name adds to another's: `topic` for KafkaTopic, after Kafka or KafkaCluster. */
function restOf(kind: Named, other: Named): string | undefined {
  if (kind.name.startsWith(other.name)) return kind.name.slice(other.name.length) || undefined;
  const family = other.name.replace(/cluster$/, "");
  return family !== "" && kind.name.startsWith(family) ? kind.name.slice(family.length) || undefined : undefined;
}

/** The kinds that hold a service's machines, without which nothing in it can be cleaned up. */
function poolsOf(service: Named, group: Named[]): Named[] {
  return group.filter((kind) => /^(node|broker)(pool|set)$/.test(restOf(kind, service) ?? ""));
}

/** The kind that nearly all of its group is named after. */
function headOfFamily(group: Named[]): Named | undefined {
  const heads = group.filter((kind) => {
    const members = group.filter((other) => restOf(other, kind) !== undefined);
    const made = members.some(({ name }) => name === `${kind.name}set`);
    return !made && members.length > 0 && members.length >= (group.length - 1) * 0.75;
  });
  return heads.length === 1 ? heads[0] : undefined;
}

/** The kind that stands for the product itself. One that refers to others uses them, and does not hold them. */
function mainKind(group: Named[]): Named | undefined {
  const project = projectOf(group[0]?.group ?? "");
  const mains = group.filter(({ name }) => [project, `${project}cluster`, "installation"].includes(name));
  return mains.length === 1 ? mains.find(({ references }) => references.length === 0) : undefined;
}
