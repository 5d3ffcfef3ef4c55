import type { V1Affinity, V1PodSpec, V1Toleration, V1Volume } from "@kubernetes/client-node";
import { inFormat, requiredIn } from "../formats.ts";
import { expressionProblems, labelProblems, selectorProblems } from "../metadata.ts";
import { between, demand, each, isSet, noRepeats, oneOf, type Problem, required } from "../problem.ts";
import { containerProblems, relativePathProblems, resourceProblems, securityProblems } from "./container.ts";

export function podProblems(spec: V1PodSpec | undefined, field: string, restartPolicies: string[]): Problem[] {
  const pod = spec ?? { containers: [] };
  const containers = [...(pod.initContainers ?? []), ...(pod.containers ?? [])];
  return [
    ...required(pod.containers, `${field}.containers`),
    ...(restartPolicies.includes("Always") ? [] : required(pod.restartPolicy, `${field}.restartPolicy`)),
    ...oneOf(pod.restartPolicy, `${field}.restartPolicy`, restartPolicies),
    ...(["initContainers", "containers"] as const).flatMap((key) =>
      each(pod[key], `${field}.${key}`, (container, at) => containerProblems(container, at, pod)),
    ),
    ...noRepeats(
      containers.map((container) => container?.name),
      field,
      "container name",
    ),
    ...each(pod.volumes, `${field}.volumes`, volumeProblems),
    ...noRepeats(
      (pod.volumes ?? []).map((volume) => volume?.name),
      `${field}.volumes`,
      "name",
    ),
    ...(["serviceAccountName", "priorityClassName", "runtimeClassName", "nodeName"] as const).flatMap((key) =>
      inFormat(pod[key], `${field}.${key}`, "subdomain"),
    ),
    ...(["hostname", "subdomain"] as const).flatMap((key) => inFormat(pod[key], `${field}.${key}`, "label")),
    ...between(pod.activeDeadlineSeconds, `${field}.activeDeadlineSeconds`, 1, 2 ** 31 - 1),
    ...oneOf(pod.dnsPolicy, `${field}.dnsPolicy`, ["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]),
    ...(pod.dnsPolicy === "None" ? required(pod.dnsConfig?.nameservers, `${field}.dnsConfig.nameservers`) : []),
    ...resourceProblems(pod.resources, `${field}.resources`),
    ...securityProblems(pod.securityContext, `${field}.securityContext`),
    ...between(pod.securityContext?.fsGroup, `${field}.securityContext.fsGroup`, 0, 2 ** 31 - 1),
    ...labelProblems(pod.nodeSelector, `${field}.nodeSelector`),
    ...each(pod.tolerations, `${field}.tolerations`, tolerationProblems),
    ...affinityProblems(pod.affinity ?? {}, `${field}.affinity`),
    ...each(pod.topologySpreadConstraints, `${field}.topologySpreadConstraints`, (constraint, at) => [
      ...between(constraint.maxSkew ?? 0, `${at}.maxSkew`, 1),
      ...required(constraint.topologyKey, `${at}.topologyKey`),
      ...required(constraint.whenUnsatisfiable, `${at}.whenUnsatisfiable`),
      ...oneOf(constraint.whenUnsatisfiable, `${at}.whenUnsatisfiable`, ["DoNotSchedule", "ScheduleAnyway"]),
    ]),
  ];
}

function volumeProblems({ name, ...sources }: V1Volume, field: string): Problem[] {
  const { configMap, secret, persistentVolumeClaim, hostPath } = sources;
  return [
    ...requiredIn(name, `${field}.name`, "label"),
    ...demand(Object.values(sources).filter(isSet).length <= 1, field, "has more than one source"),
    ...(configMap ? required(configMap.name, `${field}.configMap.name`) : []),
    ...(secret ? required(secret.secretName, `${field}.secret.secretName`) : []),
    ...(persistentVolumeClaim
      ? required(persistentVolumeClaim.claimName, `${field}.persistentVolumeClaim.claimName`)
      : []),
    ...(hostPath ? required(hostPath.path, `${field}.hostPath.path`) : []),
    ...Object.entries({ configMap, secret }).flatMap(([key, source]) =>
      each(source?.items, `${field}.${key}.items`, (item, at) => [
        ...required(item.key, `${at}.key`),
        ...required(item.path, `${at}.path`),
        ...relativePathProblems(item.path, `${at}.path`),
      ]),
    ),
  ];
}

function tolerationProblems(
  { key, operator, value, effect, tolerationSeconds }: V1Toleration,
  field: string,
): Problem[] {
  return [
    ...inFormat(key, `${field}.key`, "key"),
    // Kubernetes 1.35 added the two comparisons.
    ...oneOf(operator, `${field}.operator`, ["Equal", "Exists", "Lt", "Gt"]),
    ...demand(key || operator === "Exists", `${field}.operator`, "must be Exists where there is no key"),
    ...demand(!value || operator !== "Exists", `${field}.value`, "must be empty with Exists"),
    ...oneOf(effect, `${field}.effect`, ["NoSchedule", "PreferNoSchedule", "NoExecute"]),
    ...demand(
      !isSet(tolerationSeconds) || effect === "NoExecute",
      `${field}.effect`,
      "must be NoExecute with tolerationSeconds",
    ),
  ];
}

const [hard, soft] = [
  "requiredDuringSchedulingIgnoredDuringExecution",
  "preferredDuringSchedulingIgnoredDuringExecution",
] as const;

function affinityProblems(affinity: V1Affinity, field: string): Problem[] {
  const nodes = affinity.nodeAffinity?.[hard];
  const terms = `${field}.nodeAffinity.${hard}.nodeSelectorTerms`;
  return [
    ...(nodes ? required(nodes.nodeSelectorTerms, terms) : []),
    ...each(nodes?.nodeSelectorTerms, terms, ({ matchExpressions }, at) =>
      expressionProblems(matchExpressions, `${at}.matchExpressions`, ["Gt", "Lt"]),
    ),
    ...(["nodeAffinity", "podAffinity", "podAntiAffinity"] as const).flatMap((key) =>
      each<{ weight: number }>(affinity[key]?.[soft], `${field}.${key}.${soft}`, ({ weight }, at) =>
        between(weight ?? 0, `${at}.weight`, 1, 100),
      ),
    ),
    ...(["podAffinity", "podAntiAffinity"] as const).flatMap((key) =>
      each(affinity[key]?.[hard], `${field}.${key}.${hard}`, ({ topologyKey, labelSelector }, at) => [
        ...requiredIn(topologyKey, `${at}.topologyKey`, "key"),
        ...selectorProblems(labelSelector, `${at}.labelSelector`),
      ]),
    ),
  ];
}
