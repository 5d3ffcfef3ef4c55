import { type ChartSource, readYaml } from "../../../chart/sources.ts";
import { unique } from "../../../collections.ts";
import type { Inventory } from "../../../detect/inventory.ts";
import type { Follows } from "../../../guard/facts.ts";
import { hookFolder, libraryChartName } from "../../../guard/names.ts";
import { containersOf, groupOf, hookEvents } from "../../../model/manifest.ts";
import { fileOf } from "../../../model/manifest-source.ts";
import { rbacGroup } from "../../../model/rbac.ts";
import { folderOf } from "./template-files.ts";

const registryKey = /^((default|system|global)_?)*((image|container|docker)_?)?registry(Override)?$|^hub$/i;
export const rbacSwitch = /^(global\.)?(rbac(\.(create|enabled?))?|(create|enable)_?rbac|rbac_?(create|enabled?))$/i;

/** The values by which the chart's users name a mirror, or switch its RBAC off. The library sees the rest in a render. */
export function followsOf({ operators, manifests }: Inventory, sources: ChartSource[]): Follows {
  const [operator] = operators;
  const home = sources.findLast((source) => (operator ? fileOf(operator.manifest) : "")?.startsWith(folderOf(source)));
  if (!home) return {};
  const text = sources
    .filter(({ prefix }) => prefix.startsWith(home.prefix) && !prefix.endsWith(`${libraryChartName}.`))
    .flatMap(({ files }) =>
      [...files].filter(([file]) => file.startsWith("templates/") && !file.startsWith(hookFolder)),
    )
    .map(([, read]) => read().toString("latin1"))
    .join("\n");
  // A global value counts in every subchart, and an outer chart's value outweighs an inner one's.
  const fromTop = (path: string, { prefix }: ChartSource): string => (/^global\./.test(path) ? path : prefix + path);
  const defaults = new Map(
    sources
      .filter(({ prefix }) => home.prefix.startsWith(prefix))
      .reverse()
      .flatMap((source) =>
        leavesOf(readYaml(source, "values.yaml")).map(([path, value]) => [fromTop(path, source), value] as const),
      ),
  );
  const paths = unique([
    ...leavesOf(readYaml(home, "values.yaml")).map(([path]) => path),
    ...[...text.matchAll(/\.Values\.([\w.]*\w)/g)].map(([, path]) => path as string),
  ]).filter(
    (path) =>
      (registryKey.test(lastKey(path)) || rbacSwitch.test(path)) &&
      !path.startsWith("finalizerGuard.") &&
      text.includes(lastKey(path)),
  );
  const defaultOf = (path: string): unknown => defaults.get(fromTop(path, home));
  const isLeaf = (path: string): boolean =>
    ![...defaults.keys()].some((other) => other.startsWith(`${fromTop(path, home)}.`));
  const images = operator ? containersOf(operator.manifest).map(({ image }) => String(image)) : [];

  const isChartWide = (path: string): boolean => /^(global\.|[^.]+$)/.test(path);
  const namesOperatorsRegistry = (path: string): boolean => {
    const value = defaultOf(path) ?? "";
    const repository = defaultOf(path.replace(/[^.]+$/, "repository"));
    const fits = value === "" || images.length === 0 || images.some((image) => image.startsWith(`${value}/`));
    const isOperators = path === "image.registry" || images.some((image) => image.includes(`/${repository}:`));
    return typeof value === "string" && fits && (isChartWide(path) || isOperators);
  };
  const registry = paths
    .filter((path) => registryKey.test(lastKey(path)) && isLeaf(path) && namesOperatorsRegistry(path))
    .sort((one, other) => Number(isChartWide(other)) - Number(isChartWide(one)))
    .map((path) => ({ value: fromTop(path, home), unless: (defaultOf(path) as string | undefined) || undefined }));
  const rbac = paths.filter((path) => rbacSwitch.test(path) && isLeaf(path)).map((path) => fromTop(path, home));
  const makesRbac = manifests.some((manifest) => groupOf(manifest) === rbacGroup && hookEvents(manifest).length === 0);
  return {
    ...(registry.length > 0 && { registry }),
    ...(makesRbac && (operator || rbac.length > 0) && { rbac }),
  };
}

function lastKey(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1);
}

export function leavesOf(values: object, above = ""): [string, unknown][] {
  return Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    if (!/^[\w-]+$/.test(key)) return [];
    const isMap = typeof value === "object" && value !== null && !Array.isArray(value);
    return isMap && Object.keys(value).length > 0 ? leavesOf(value, `${above}${key}.`) : [[above + key, value]];
  });
}
