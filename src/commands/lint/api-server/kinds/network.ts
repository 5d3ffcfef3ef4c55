import { isIP } from "node:net";
import type { V1NetworkPolicy, V1NetworkPolicyPeer, V1NetworkPolicyPort, V1Service } from "@kubernetes/client-node";
import { inFormat, requiredIn } from "../formats.ts";
import { labelProblems, selectorProblems } from "../metadata.ts";
import { between, demand, each, noRepeats, oneOf, type Problem, required } from "../problem.ts";
import { protocols } from "./container.ts";

/** The client's model calls `from` by another name. */
interface TrafficRule {
  ports?: V1NetworkPolicyPort[];
  from?: V1NetworkPolicyPeer[];
  to?: V1NetworkPolicyPeer[];
}

export function serviceProblems({ spec }: V1Service): Problem[] {
  const ports = spec?.ports ?? [];
  const headless = [spec?.clusterIP, spec?.clusterIPs?.[0]].includes("None");
  return [
    ...oneOf(spec?.type, "spec.type", ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]),
    ...(spec?.type === "ExternalName" || headless ? [] : required(ports, "spec.ports")),
    ...each(ports, "spec.ports", ({ name, port, protocol, targetPort }, at) => [
      ...(ports.length > 1 ? requiredIn : inFormat)(name, `${at}.name`, "label"),
      ...between(port ?? 0, `${at}.port`, 1, 65535),
      ...portProblems(targetPort || undefined, `${at}.targetPort`),
      ...oneOf(protocol, `${at}.protocol`, protocols),
    ]),
    ...noRepeats(
      ports.map((port) => port?.name),
      "spec.ports",
      "name",
    ),
    ...labelProblems(spec?.selector, "spec.selector"),
  ];
}

export function networkPolicyProblems({ spec }: V1NetworkPolicy): Problem[] {
  return [
    ...selectorProblems(spec?.podSelector, "spec.podSelector"),
    ...(spec?.policyTypes ?? []).flatMap((type, index) =>
      oneOf(type, `spec.policyTypes[${index}]`, ["Ingress", "Egress"]),
    ),
    ...(["ingress", "egress"] as const).flatMap((key) =>
      each<TrafficRule>(spec?.[key], `spec.${key}`, ({ ports, from, to }, rule) => [
        ...each(ports, `${rule}.ports`, ({ port, protocol }, at) => [
          ...portProblems(port, `${at}.port`),
          ...oneOf(protocol, `${at}.protocol`, protocols),
        ]),
        ...each(from, `${rule}.from`, peerProblems),
        ...each(to, `${rule}.to`, peerProblems),
      ]),
    ),
  ];
}

function portProblems(port: number | string | undefined, field: string): Problem[] {
  return typeof port === "string" ? inFormat(port, field, "portName") : between(port, field, 1, 65535);
}

function peerProblems({ ipBlock, podSelector, namespaceSelector }: V1NetworkPolicyPeer, field: string): Problem[] {
  const [, address = "", bits] = /^(.+)\/(\d+)$/.exec(ipBlock?.cidr ?? "") ?? [];
  return [
    ...demand(!ipBlock !== !(podSelector || namespaceSelector), field, "needs either an ipBlock or selectors"),
    ...demand(
      !ipBlock || (isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128)),
      `${field}.ipBlock.cidr`,
      `is "${ipBlock?.cidr ?? ""}", and must be a range such as 10.0.0.0/8`,
    ),
    ...selectorProblems(podSelector, `${field}.podSelector`),
    ...selectorProblems(namespaceSelector, `${field}.namespaceSelector`),
  ];
}
