import type { Item } from "../../model/item.ts";

export function itemAsJson({ resource, kind, name, namespace, finalizers }: Item): object {
  return { resource, kind, name, namespace, finalizers };
}
