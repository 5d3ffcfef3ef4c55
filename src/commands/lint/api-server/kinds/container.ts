import type {
  V1Container,
  V1EnvVar,
  V1PodSpec,
  V1Probe,
  V1ResourceRequirements,
  V1SecurityContext,
} from "@kubernetes/client-node";
import { amountOf, inFormat, requiredIn } from "../formats.ts";
import { between, demand, each, isSet, noRepeats, oneOf, type Problem, required } from "../problem.ts";

export const protocols = ["TCP", "UDP", "SCTP"];

export function containerProblems(container: V1Container, field: string, pod: V1PodSpec): Problem[] {
  const { name, image, ports, volumeMounts, securityContext } = container;
  const volumes = (pod.volumes ?? []).map((volume) => volume?.name);
  return [
    ...requiredIn(name, `${field}.name`, "label"),
    ...required(image, `${field}.image`),
    ...demand(!image || image === image.trim(), `${field}.image`, "starts or ends with a space"),
    ...oneOf(container.imagePullPolicy, `${field}.imagePullPolicy`, ["Always", "IfNotPresent", "Never"]),
    ...oneOf(container.terminationMessagePolicy, `${field}.terminationMessagePolicy`, [
      "File",
      "FallbackToLogsOnError",
    ]),
    ...resourceProblems(container.resources, `${field}.resources`),
    ...each(container.env, `${field}.env`, variableProblems),
    ...each(container.envFrom, `${field}.envFrom`, ({ configMapRef, secretRef }, at) => [
      ...demand(isSet(configMapRef) !== isSet(secretRef), at, "needs either configMapRef or secretRef"),
      ...Object.entries({ configMapRef, secretRef }).flatMap(([key, source]) =>
        source ? required(source.name, `${at}.${key}.name`) : [],
      ),
    ]),
    ...each(ports, `${field}.ports`, (port, at) => [
      ...between(port.containerPort ?? 0, `${at}.containerPort`, 1, 65535),
      ...between(port.hostPort, `${at}.hostPort`, 0, 65535),
      ...inFormat(port.name, `${at}.name`, "portName"),
      ...oneOf(port.protocol, `${at}.protocol`, protocols),
    ]),
    ...noRepeats(
      (ports ?? []).map((port) => port?.name),
      `${field}.ports`,
      "name",
    ),
    ...each(volumeMounts, `${field}.volumeMounts`, (mount, at) => [
      ...demand(volumes.includes(mount.name), `${at}.name`, `is "${mount.name ?? ""}", and the pod has no such volume`),
      ...required(mount.mountPath, `${at}.mountPath`),
      ...relativePathProblems(mount.subPath, `${at}.subPath`),
    ]),
    ...noRepeats(
      (volumeMounts ?? []).map((mount) => mount?.mountPath),
      `${field}.volumeMounts`,
      "mountPath",
    ),
    ...(["livenessProbe", "readinessProbe", "startupProbe"] as const).flatMap((key) =>
      probeProblems(container[key], `${field}.${key}`),
    ),
    ...securityProblems(securityContext, `${field}.securityContext`),
    ...demand(
      !(securityContext?.allowPrivilegeEscalation === false && securityContext.privileged === true),
      `${field}.securityContext`,
      "is privileged, so allowPrivilegeEscalation cannot be false",
    ),
  ];
}

export function relativePathProblems(path: string | undefined, field: string): Problem[] {
  return demand(!/^\/|(^|\/)\.\.(\/|$)/.test(path ?? ""), field, `is "${path}", and must be relative, without ..`);
}

/** What a pod's and a container's contexts share. */
export function securityProblems(context: V1SecurityContext | undefined, field: string): Problem[] {
  return [
    ...between(context?.runAsUser, `${field}.runAsUser`, 0, 2 ** 31 - 1),
    ...between(context?.runAsGroup, `${field}.runAsGroup`, 0, 2 ** 31 - 1),
    ...(["seccompProfile", "appArmorProfile"] as const).flatMap((key) => {
      const profile = context?.[key];
      if (!profile) return [];
      return [
        ...required(profile.type, `${field}.${key}.type`),
        ...oneOf(profile.type, `${field}.${key}.type`, ["RuntimeDefault", "Localhost", "Unconfined"]),
        ...demand(
          (profile.type === "Localhost") === isSet(profile.localhostProfile),
          `${field}.${key}.localhostProfile`,
          "must be set with the type Localhost, and only then",
        ),
      ];
    }),
  ];
}

export function resourceProblems(resources: V1ResourceRequirements | undefined, field: string): Problem[] {
  const { requests, limits } = resources ?? {};
  return [
    ...Object.entries({ requests, limits }).flatMap(([key, amounts]) =>
      Object.entries(amounts ?? {}).flatMap(([name, quantity]) => [
        ...demand(
          /^(cpu|memory|ephemeral-storage|hugepages-.+)$|\//.test(name),
          `${field}.${key}`,
          `names "${name}", which is no resource of a container`,
        ),
        ...between(amountOf(quantity), `${field}.${key}[${name}]`, 0),
      ]),
    ),
    ...Object.entries(requests ?? {}).flatMap(([name, request]) => {
      const [asked, limit] = [amountOf(request) ?? 0, limits?.[name]];
      // A limit that is null stays in the map, as zero.
      const allowed = limit === undefined ? undefined : (amountOf(limit) ?? 0);
      const at = `${field}.requests[${name}]`;
      return /^hugepages-|^(?!.*kubernetes\.io\/).*\//.test(name)
        ? demand(asked === allowed, at, "needs a limit of the same amount")
        : demand(asked <= (allowed ?? Infinity), at, `is ${request}, which is above the limit of ${limit ?? 0}`);
    }),
  ];
}

const podFields =
  /^(metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?)$/;

function variableProblems({ name, value, valueFrom }: V1EnvVar, field: string): Problem[] {
  const named = requiredIn(name, `${field}.name`, "variable");
  if (!valueFrom) return named;
  const { configMapKeyRef, secretKeyRef, fieldRef } = valueFrom;
  const from = `${field}.valueFrom`;
  return [
    ...named,
    ...demand(!value, field, "has both value and valueFrom"),
    ...demand(Object.values(valueFrom).filter(isSet).length === 1, from, "needs exactly one source"),
    ...Object.entries({ configMapKeyRef, secretKeyRef }).flatMap(([key, source]) =>
      source
        ? [
            ...requiredIn(source.name, `${from}.${key}.name`, "subdomain"),
            ...requiredIn(source.key, `${from}.${key}.key`, "fileName"),
          ]
        : [],
    ),
    ...demand(
      !fieldRef || podFields.test(fieldRef.fieldPath),
      `${from}.fieldRef.fieldPath`,
      `is "${fieldRef?.fieldPath ?? ""}", which a variable cannot read`,
    ),
  ];
}

function probeProblems(probe: V1Probe | undefined, field: string): Problem[] {
  const handlers = [probe?.exec, probe?.httpGet, probe?.tcpSocket, probe?.grpc].filter(isSet);
  return demand(!probe || handlers.length === 1, field, "needs exactly one of exec, httpGet, tcpSocket and grpc");
}
