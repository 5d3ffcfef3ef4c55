import * as z from "zod";
import { Failure } from "../failure.ts";
import type { Manifest } from "../model/manifest.ts";
import { subchartOf } from "../model/manifest-source.ts";
import { type HookPlan, planVersion, scopes } from "../model/plan.ts";
import { isGuardObject } from "./names.ts";

export interface RenderedGuard {
  plan: HookPlan;
  engine: string;
  manifest: Manifest;
}

const storedPlan = z.looseObject({
  // The client makes its own plan, and takes only the choices from a stored one. Those mean the same in both versions.
  version: z.literal([1, planVersion]),
  kinds: z.array(z.looseObject({ resource: z.string(), role: z.enum(["managed", "own", "excluded"]) })),
  operators: z.array(z.looseObject({ name: z.string() })),
  policy: z.looseObject({ scope: z.enum(scopes) }),
  hook: z.looseObject({ standDown: z.string() }),
});

/** The guards among rendered manifests, each with its plan. */
export function guardsIn(manifests: Manifest[]): RenderedGuard[] {
  return manifests.filter(isGuardObject).flatMap((manifest) => {
    const { data } = manifest as { data?: Record<string, string> };
    if (!data?.["plan.json"]) return [];
    try {
      const plan = storedPlan.parse(JSON.parse(data["plan.json"])) as unknown as HookPlan;
      return [{ plan, engine: data["engine.mjs"] ?? "", manifest }];
    } catch {
      throw new Failure(
        `the plan in ConfigMap ${manifest.metadata.name} is damaged, or newer than version ${planVersion}`,
        "Update the plugin: helm plugin update finalizer-guard",
      );
    }
  });
}

/** The plan of the chart's own guard, and not of a subchart's. */
export function ownPlanIn(manifests: Manifest[]): HookPlan | undefined {
  return guardsIn(manifests).find(({ manifest }) => subchartOf(manifest) === "")?.plan;
}

export function hasNamespaceGuard(manifests: Manifest[]): boolean {
  return manifests.some((manifest) => isGuardObject(manifest) && manifest.kind === "ValidatingAdmissionPolicy");
}
