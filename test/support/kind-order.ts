import { crdsIn } from "../../src/detect/kinds/crds.ts";
import { edgesAmong } from "../../src/detect/order/kind-order.ts";
import { crd } from "./manifests.ts";

interface KindOptions {
  required?: string[];
  status?: object;
  columns?: object[];
  shortNames?: string[];
  scope?: string;
  group?: string;
}

/** A CRD whose spec has these fields. */
export function kind(name: string, spec = {}, options: KindOptions = {}) {
  const { required, status, columns, shortNames, scope = "Namespaced", group = "acme.io" } = options;
  const plural = `${name.toLowerCase()}s`;
  const openAPIV3Schema = { properties: { spec: { properties: spec, required }, status: { properties: status } } };
  return crd(`${plural}.${group}`, name, {
    names: { plural, kind: name, shortNames },
    scope,
    versions: [{ name: "v1", storage: true, schema: { openAPIV3Schema }, additionalPrinterColumns: columns }],
  });
}

/** The edges among kinds, as `First > Then`. A string stands for a kind whose CRD is not at hand. */
export function edgesOf(...kinds: (string | ReturnType<typeof kind>)[]): string[] {
  const crds = crdsIn(kinds.filter((one) => typeof one !== "string"));
  const resources = [...crds.map(({ resource }) => resource), ...kinds.filter((one) => typeof one === "string")];
  const crdOf = (resource: string) => crds.find((one) => one.resource === resource);
  const nameOf = (resource: string) => crdOf(resource)?.kind ?? resource.split(".")[0];
  return edgesAmong(resources, resources, crdOf, [], [])
    .map(({ from, to }) => `${nameOf(from)} > ${nameOf(to)}`)
    .sort();
}
