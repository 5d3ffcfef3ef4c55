import { unique } from "../collections.ts";
import type { RenderOptions } from "../helm/template.ts";
import { type ChartSource, readYaml } from "./sources.ts";

/** Values that may make a chart render more CRDs. */
export type Switch = Required<Pick<RenderOptions, "set" | "apiVersions">>;

const crdKey = /crds?(\b|[A-Z])|CRDs?|[cC]ustomResourceDefinitions?/;
const otherPurpose = /clean|upgrad|delet|remov|keep|migrat|job|hook|minif|validat/i;

export interface Gate extends Switch {
  /** The names of the CRDs behind it. */
  crds: string[];
  offByDefault: boolean;
}

/** The conditions at the top of the templates that hold CRDs. */
export function gatesOf(sources: ChartSource[]): Gate[] {
  return sources.flatMap((source) =>
    [...source.files].flatMap(([file, read]) => {
      if (!/^templates\/(?!finalizer-guard\/).*\.(ya?ml|tpl)$/.test(file)) return [];
      const text = read().toString("latin1");
      const start = text.search(/^kind: *["']?CustomResourceDefinition/m);
      const crds = [...text.matchAll(/^ {2}name: *["']?([a-z0-9-]+(\.[a-z0-9-]+){2,})/gm)].map(
        ([, name]) => name as string,
      );
      if (start < 0 || crds.length === 0) return [];
      const conditions = [...text.slice(0, start).matchAll(/\{\{-?\s*if\s(.*?)\}\}/g)]
        .map(([, condition]) => condition)
        .join(" ");
      const flags = [...conditions.matchAll(/(not\s+\(?)?\$?\.Values\.([\w.]+)/g)].filter(
        ([, , key = ""]) => typeof valueAt(source, key) === "boolean",
      );
      const set = flags.map(([, negated, key]) => `${source.prefix}${key}=${!negated}`);
      const apiVersions = [...conditions.matchAll(/APIVersions\.Has\s+"([^"]+)"/g)].map(
        ([, version]) => version as string,
      );
      const closed = flags.map(([, negated, key = ""]) => valueAt(source, key) === Boolean(negated));
      const gate = (part: Switch, offByDefault: boolean): Gate[] =>
        part.set.length + part.apiVersions.length > 0 ? [{ ...part, crds, offByDefault }] : [];
      if (!/\bor\b/.test(conditions))
        return gate({ set, apiVersions }, closed.includes(true) || apiVersions.length > 0);
      // Either of two switches is enough, and a chart may refuse both.
      const alone = [...set.map((one) => ({ set: [one], apiVersions: [] })), { set: [], apiVersions }];
      return alone.flatMap((part) => gate(part, !closed.includes(false)));
    }),
  );
}

/** Values that are named like a switch for CRDs, in the chart, its subcharts and their conditions. */
export function switchesByName(sources: ChartSource[]): Switch[] {
  const assignments = sources.flatMap((source) => {
    const conditions = source.dependencies
      .filter(({ name }) => crdKey.test(name ?? ""))
      .flatMap(({ condition }) => condition?.split(",")[0] ?? []);
    const flags = booleansIn(readYaml(source, "values.yaml"), []).filter(
      (key) => crdKey.test(key) && !otherPurpose.test(key),
    );
    return [...conditions, ...flags].map((key) => `${source.prefix}${key}=${!/skip|disable/i.test(key)}`);
  });
  return unique(assignments).map((assignment) => ({ set: [assignment], apiVersions: [] }));
}

function valueAt(source: ChartSource, key: string): unknown {
  return key.split(".").reduce((value: unknown, part) => Object(value)[part], readYaml(source, "values.yaml")) ?? false;
}

function booleansIn(value: unknown, path: string[]): string[] {
  if (typeof value === "boolean") return [path.join(".")];
  if (typeof value !== "object" || value === null || Array.isArray(value) || path.length > 3) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    /^[\w-]+$/.test(key) ? booleansIn(inner, [...path, key]) : [],
  );
}
