import { splitResource } from "../../model/kube-object.ts";

/** A kind as a manifest names it. */
export interface GroupKind {
  group: string;
  kind: string;
}

/** The plural that Kubebuilder would make. */
function usualPlural(singular: string): string {
  if (/(ss|us|as|is|x|z|ch|sh|dns)$/.test(singular)) return `${singular}es`;
  if (singular.endsWith("s")) return singular;
  return /[^aeiou]y$/.test(singular) ? singular.replace(/y$/, "ies") : `${singular}s`;
}

/** No manifest holds a plural. One of the `known` names that fits is taken, and otherwise it is guessed. */
export function resourceOf({ group, kind }: GroupKind, known: string[]): { resource: string; guessed: boolean } {
  const singular = kind.toLowerCase();
  const usual = usualPlural(singular);
  const irregular = [
    singular.replace(/[ei]x$/, "ices"),
    singular.replace(/is$/, "es"),
    singular.replace(/fe?$/, "ves"),
  ];
  const forms = [usual, `${singular}s`, `${singular}es`, ...irregular, singular];
  const plurals = known.map(splitResource).flatMap((name) => (name.group === group ? name.plural : []));
  const plural = forms.find((form) => plurals.includes(form));
  return { resource: `${plural ?? usual}.${group}`, guessed: !plural };
}

/** Only a CRD says it for certain. CloudNativePG's and Cluster API's `Cluster` are namespaced. */
export function soundsClusterScoped(kind: string): boolean {
  return /^Cluster[A-Z]|Class$/.test(kind);
}
