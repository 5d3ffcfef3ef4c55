import type { KubeObject, Labels } from "../model/kube-object.ts";
import { selects } from "../model/selector.ts";

export const instanceLabel = "app.kubernetes.io/instance";
export const componentLabel = "app.kubernetes.io/component";

/** On all that the guard or the plugin creates. `templates/hook/_settings.tpl` writes the same. */
export const guardLabels: Labels = { "app.kubernetes.io/name": "finalizer-guard" };

export function isGuardObject({ metadata }: KubeObject): boolean {
  return selects({ matchLabels: guardLabels }, metadata.labels ?? {});
}
