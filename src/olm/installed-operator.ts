import type { InstalledOperator } from "../detect/scope/data-signs.ts";
import { listOf, type Manifest } from "../model/manifest.ts";
import { type Installation, kindsOf } from "./installation.ts";
import { grantsOfCsvs } from "./permissions.ts";

/** What the CSVs and the Subscription show of an operator, for judging its default scope. */
export function installedOperator(installation: Installation): InstalledOperator {
  const { planned, subscription, versions } = installation;
  const deployment = (name: string, spec: unknown): Manifest => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec,
  });
  // OLM adds the variables and volumes of a Subscription's config to the operator's pods.
  const { config = {} } = (subscription?.spec ?? {}) as { config?: { volumes?: unknown } };
  return {
    id: planned.id,
    name: planned.name,
    kinds: kindsOf(installation),
    grants: grantsOfCsvs([installation]),
    workloads: [
      ...versions
        .flatMap(({ spec }) => listOf<{ name: string; spec?: unknown }>(spec?.install?.spec?.deployments))
        .map(({ name, spec }) => deployment(name, spec)),
      deployment(planned.name, { template: { spec: { containers: [config], volumes: config?.volumes } } }),
    ],
  };
}
