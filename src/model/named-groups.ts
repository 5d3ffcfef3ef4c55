import { isPodField } from "./order/references.ts";

/** The API groups with a domain that a spec names, as `group`, `apiGroup` or `apiVersion` do in a reference. */
export function groupsNamedIn(spec: unknown): string[] | undefined {
  const found = new Set<string>();
  const visit = (field: string, value: unknown, depth: number): void => {
    if (typeof value === "string") {
      const [group = ""] = value.split("/");
      if (/^((api)?groups?|apiversion)$/i.test(field) && group.includes(".")) found.add(group);
    } else if (value && typeof value === "object" && depth < 7 && !isPodField(field)) {
      for (const [key, child] of Object.entries(value)) visit(Array.isArray(value) ? field : key, child, depth + 1);
    }
  };
  visit("", spec, 0);
  return found.size > 0 ? [...found] : undefined;
}
