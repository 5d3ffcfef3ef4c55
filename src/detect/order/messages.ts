import type { Convention } from "./name-order.ts";

const conventions: Record<Convention, string> = {
  "main-kind": "that is the project's main kind",
  "supporting-kind": "that is named as its class, template or manager",
  "node-pool": "that holds the nodes of the kind that it is named after",
};

/** Why the names of two kinds put one before the other. */
export function describeNames(convention: Convention | undefined): string {
  return convention ? conventions[convention] : "it is named after it";
}
