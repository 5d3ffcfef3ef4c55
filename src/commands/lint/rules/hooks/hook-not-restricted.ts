import { containersOf, listOf, podSpecOf } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

interface Secured {
  hostNetwork?: boolean;
  hostPID?: boolean;
  hostIPC?: boolean;
  volumes?: { hostPath?: unknown }[];
  securityContext?: {
    runAsNonRoot?: boolean;
    runAsUser?: number;
    privileged?: boolean;
    allowPrivilegeEscalation?: boolean;
    seccompProfile?: { type?: string };
    capabilities?: { drop?: string[]; add?: string[] };
  };
}

export const hookNotRestricted: LintRule = {
  id: "hook-not-restricted",
  severity: "warning",
  summary:
    "A namespace that enforces the restricted Pod Security level refuses the hook's pod, and the uninstall waits until Helm's timeout.",
  remedy:
    "Run as non-root with the RuntimeDefault seccomp profile, no privilege escalation and all capabilities dropped.",
  check: eachHook(({ manifest }) => {
    const pod = podSpecOf(manifest) as Secured;
    const contexts = containersOf(manifest).map((container) => ({
      ...pod.securityContext,
      ...(container as Secured).securityContext,
    }));
    const demands = {
      runAsNonRoot: contexts.every(({ runAsNonRoot, runAsUser }) => runAsNonRoot && runAsUser !== 0),
      seccompProfile: contexts.every(({ seccompProfile }) =>
        ["RuntimeDefault", "Localhost"].includes(seccompProfile?.type ?? ""),
      ),
      allowPrivilegeEscalation: contexts.every(
        ({ allowPrivilegeEscalation, privileged }) => allowPrivilegeEscalation === false && !privileged,
      ),
      capabilities: contexts.every(
        ({ capabilities }) =>
          listOf(capabilities?.drop).includes("ALL") &&
          listOf(capabilities?.add).every((name) => name === "NET_BIND_SERVICE"),
      ),
      "host access": !(
        pod.hostNetwork ||
        pod.hostPID ||
        pod.hostIPC ||
        listOf(pod.volumes).some(({ hostPath }) => hostPath)
      ),
    };
    const unmet = Object.entries(demands)
      .filter(([, met]) => !met)
      .map(([name]) => name);
    return unmet.length > 0 && `does not meet the restricted Pod Security level: ${unmet.join(", ")}`;
  }),
};
