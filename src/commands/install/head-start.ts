import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { hookFolder } from "../../guard/names.ts";
import { only, wordsOf } from "../../helm/arguments.ts";
import type { HelmCall } from "../../helm/deploy.ts";
import { templateAhead } from "../../helm/template.ts";
import { renderFlags } from "./given-values.ts";

/** Lets Helm render an unguarded folder while the rest of the program loads. This file may import little for that. */
export function startFirstRender({ command, release, chart, flags }: HelmCall, namespace: string): void {
  const plain = existsSync(join(chart, "Chart.yaml")) && !existsSync(join(chart, hookFolder));
  if (command !== "install" || !plain || only(flags, ["dependency-update", "repo"]).length > 0) return;
  const oneOff = { flags: wordsOf(only(flags, renderFlags)), releaseName: release };
  templateAhead(resolve(chart), { namespace, oneOff });
}
