/** What a name in a schema or on a workload speaks of. */
export type Topic = "deletion" | "storage" | "credentials" | "endpoint";

/** What shows that deleting an operator's objects may destroy something that cannot be made again. */
export type Harm =
  | { type: "catalog"; destroys: string }
  | { type: "storage-driver"; kind: string; name: string }
  | { type: "rights"; operator: string; resource: string }
  | { type: "power"; operator: string; power: "exec" | "impersonate" | "escalate" | "read-secrets" }
  | { type: "host-access"; operator: string }
  | { type: "setting"; operator: string; setting: string; topic: Topic }
  | { type: "field"; resource: string; field: string; topic: Topic }
  | { type: "kind-name"; resource: string }
  | { type: "records"; operator: string; resource: string };

/** What hides whether it does. */
export type Unseen =
  | { type: "partial-chart" }
  | { type: "package"; operator: string; kind: string }
  | { type: "no-crd" | "no-schema"; resource: string }
  | { type: "open-schema"; resource: string; operator: string; reaches: string }
  | { type: "unknown-role"; operator: string; role?: string };

/** Why an operator does not earn the scope `namespace`. */
export type DataSign = Harm | Unseen;

const unseen: Record<Unseen["type"], true> = {
  "partial-chart": true,
  package: true,
  "no-crd": true,
  "no-schema": true,
  "open-schema": true,
  "unknown-role": true,
};

export function isUnseen(sign: DataSign): sign is Unseen {
  return sign.type in unseen;
}
