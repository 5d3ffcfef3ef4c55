import { splitResource } from "../../model/kube-object.ts";
import type { Inventory } from "../inventory.ts";
import { type DataSign, isUnseen, type Topic } from "./data-sign.ts";

const topics: Record<Topic, string> = {
  deletion: "what a deletion destroys or keeps",
  storage: "stored data",
  credentials: "credentials",
  endpoint: "something outside the cluster",
};

const powers = {
  exec: "run commands in pods",
  impersonate: "act as another account",
  escalate: "give itself any right",
  "read-secrets": "read Secrets, and so hold credentials for something outside the cluster",
};

export function describeDataSign(sign: DataSign): string {
  switch (sign.type) {
    case "catalog":
      return sign.destroys;
    case "storage-driver":
      return `${sign.kind} ${sign.name} belongs to a storage driver`;
    case "rights": {
      const { plural, group } = splitResource(sign.resource);
      return `${sign.operator} may create or delete ${plural === "*" ? `any kind of ${group}` : plural}`;
    }
    case "power":
      return `${sign.operator} may ${powers[sign.power]}`;
    case "host-access":
      return `${sign.operator} can reach its node's disks`;
    case "setting":
      return `${sign.operator} is given ${sign.setting}, which points to ${topics[sign.topic]}`;
    case "field":
      return `${sign.resource} has the field ${sign.field}, which points to ${topics[sign.topic]}`;
    case "kind-name":
      return `${sign.resource} is named after something that holds data`;
    case "records":
      return `${sign.operator} may create ${sign.resource} itself, and those would look as if they were made by hand`;
    case "partial-chart":
      return "the chart does not hold both an operator and its kinds";
    case "package":
      return `OLM installs the operator of ${sign.kind} ${sign.operator}, so its rights and its kinds are unknown`;
    case "no-crd":
      return `the chart does not ship the CRD of ${sign.resource}`;
    case "no-schema":
      return `the CRD of ${sign.resource} shows no schema`;
    case "open-schema":
      return `the schema of ${sign.resource} allows any field in its spec, and ${sign.operator} may ${sign.reaches === "secrets" ? "read" : "create"} ${splitResource(sign.reaches).plural}`;
    case "unknown-role":
      return sign.role
        ? `${sign.operator} is bound to the role ${sign.role}, which the chart does not hold`
        : `the chart gives ${sign.operator} no role`;
  }
}

/** Why the default scope is what it is, as one sentence. */
export function describeDefaultScope({ holdsData, catalogued }: Inventory): string {
  if (holdsData) {
    const verdict = isUnseen(holdsData)
      ? "The chart does not show what this operator's finalizers destroy"
      : `This operator's finalizers ${holdsData.type === "catalog" ? "are known to" : "may"} destroy data`;
    return `${verdict} (${describeDataSign(holdsData)}), so the default scope is "release".`;
  }
  const vouched = catalogued.flatMap(({ project, harmless }) => (harmless ? [`${project}: ${harmless.because}`] : []));
  const known = vouched.length > 0 ? ` (${vouched.join("; ")})` : "";
  return `Nothing suggests that this operator's finalizers destroy data${known}, so the default scope is "namespace".`;
}
