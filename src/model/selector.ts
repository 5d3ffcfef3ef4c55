import type { LabelSelector, Labels } from "./kube-object.ts";

export function selects(selector: LabelSelector, labels: Labels): boolean {
  const equal = Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels[key] === String(value));
  return (
    equal &&
    (selector.matchExpressions ?? []).every(({ key, operator, values }) => {
      const present = Object.hasOwn(labels, key);
      const listed = present && Array.isArray(values) && values.map(String).includes(labels[key] as string);
      return { In: listed, NotIn: !listed, Exists: present, DoesNotExist: !present }[operator] === true;
    })
  );
}

export function labelQuery(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(",");
}
