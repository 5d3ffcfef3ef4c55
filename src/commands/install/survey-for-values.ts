import { NotRendered } from "../../chart/render.ts";
import { type ChartSource, readYaml } from "../../chart/sources.ts";
import { candidatesIn } from "../../detect/operators/candidates.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Survey } from "../inject/survey.ts";
import { leavesOf, rbacSwitch } from "../inject/templates/follows.ts";

/**
 * An operator is known by its rights, and values can leave those to someone else. Then the chart is surveyed again with
 * its roles on, or else with its defaults. That counts only if it finds an operator which the user's values render too.
 */
export async function surveyForValues(
  survey: (flags: RenderOptions) => Promise<Survey>,
  flags: RenderOptions,
): Promise<Survey> {
  const given = await survey(flags);
  const { operators, manifests, releaseNamespace } = given.inventory;
  if (operators.length > 0 || !flags.oneOff?.flags.length) return given;
  const rightless = candidatesIn(manifests, releaseNamespace).filter(({ grants }) => grants.length === 0);
  if (rightless.length === 0 || !given.sources.some(hasRoles)) return given;

  const switches = given.sources.flatMap((source) =>
    leavesOf(readYaml(source, "values.yaml")).flatMap(([path]) =>
      rbacSwitch.test(path) ? `--set=${source.prefix}${path}=true` : [],
    ),
  );
  const attempts = [...(switches.length > 0 ? [[...flags.oneOff.flags, ...switches]] : []), []];
  for (const words of attempts) {
    const other = await survey({ oneOff: { ...flags.oneOff, flags: words } }).catch((error: unknown) =>
      error instanceof NotRendered ? undefined : Promise.reject(error),
    );
    const isRendered = ({ manifest }: (typeof operators)[number]): boolean =>
      rightless.some((workload) => workload.manifest.source === manifest.source);
    if (other?.inventory.operators.some(isRendered)) return other;
  }
  return given;
}

function hasRoles({ files }: ChartSource): boolean {
  return [...files].some(([file, read]) => file.startsWith("templates/") && read().includes("apiGroups"));
}
