import type { Container, Workload } from "../../model/kube-object.ts";
import { containersOf, isKind, listOf, type Manifest, podSpecOf } from "../../model/manifest.ts";
import { accountOf } from "../../model/rbac.ts";
import type { Harm, Topic } from "./data-sign.ts";
import { topicOf, topics } from "./words.ts";

type Named = { name?: string };

interface FullContainer extends Omit<Container, "env"> {
  env?: { name: string; value?: string; valueFrom?: { secretKeyRef?: Named; fieldRef?: unknown } }[];
  envFrom?: { secretRef?: Named; configMapRef?: Named }[];
  securityContext?: { privileged?: boolean };
}

interface Volume extends Named {
  hostPath?: unknown;
  csi?: unknown;
  persistentVolumeClaim?: unknown;
  secret?: { secretName?: string };
  projected?: { sources?: { secret?: Named; serviceAccountToken?: { audience?: string } }[] };
}

type Setting = [name: string, topic: Topic | undefined];

/** The labels and annotations by which a cloud or a vault gives a pod an identity. */
const cloudIdentity =
  /amazonaws\.com\/|^iam\.gke\.io\/|^azure\.workload\.identity\/|^aadpodidbinding$|alibabacloud\.com\/|^vault\.(hashicorp\.com|security\.banzaicloud\.io)\//;
/** How a controller is reached and watched says nothing of what it reaches. */
const plumbing =
  /metrics|health|probe|pprof|profil|webhook|leader|listen|bind|otel|otlp|tracing|proxy|image|pull.?secret|^-*kubernetes_|^-*(zap|log)|cluster.?domain/i;
const servingCertificate = /(^|[-_.])(tls|certs?|certificates?|webhooks?|ca)($|[-_.])/i;
const remoteUrl = /^[a-z][a-z0-9+]*:\/\/(?!localhost|127\.|0\.0\.0\.0|\[::|[:/])/;
const csiSidecar = /csi-(provisioner|snapshotter|attacher|resizer|node-driver-registrar)/;

const volumesOf = (workload: Manifest): Volume[] => listOf((podSpecOf(workload) as { volumes?: Volume[] }).volumes);

export function storageDriverIn(manifests: Manifest[]): Harm | undefined {
  const driver = manifests.find(
    (manifest) =>
      isKind(manifest, "storage.k8s.io", "CSIDriver", "StorageClass") ||
      isKind(manifest, "snapshot.storage.k8s.io", "VolumeSnapshotClass") ||
      containersOf(manifest).some(({ image }) => csiSidecar.test(String(image))),
  );
  return driver && { type: "storage-driver", kind: driver.kind, name: driver.metadata.name };
}

export function hostAccessOf(operator: string, workload: Manifest): Harm | undefined {
  const privileged = (containersOf(workload) as FullContainer[]).some((one) => one.securityContext?.privileged);
  return privileged || volumesOf(workload).some(({ hostPath }) => hostPath)
    ? { type: "host-access", operator }
    : undefined;
}

/** The gravest of what a workload is given: by its identity, its volumes, its environment and its flags. */
export function settingOf(operator: string, workload: Manifest, manifests: Manifest[]): Harm | undefined {
  const settings = [
    ...identitySettings(workload, manifests),
    ...volumesOf(workload).map(volumeSetting),
    ...(containersOf(workload) as FullContainer[]).flatMap((container) => containerSettings(container, manifests)),
  ];
  for (const topic of topics) {
    const [setting] = settings.find(([, about]) => about === topic) ?? [];
    if (setting) return { type: "setting", operator, setting, topic };
  }
  return undefined;
}

function identitySettings(workload: Manifest, manifests: Manifest[]): Setting[] {
  const accounts = manifests.filter(
    (manifest) => isKind(manifest, "", "ServiceAccount") && manifest.metadata.name === accountOf(workload),
  );
  return [(workload as Workload).spec?.template, ...accounts]
    .flatMap((holder) => Object.keys({ ...holder?.metadata?.labels, ...holder?.metadata?.annotations }))
    .filter((key) => cloudIdentity.test(key))
    .map((key) => [key, "credentials"]);
}

function volumeSetting({ name, csi, persistentVolumeClaim, secret, projected }: Volume): Setting {
  const sources = listOf(projected?.sources);
  const secrets = [secret?.secretName, ...sources.map((source) => source.secret?.name)].filter(Boolean);
  const serves = secrets.every((one) => servingCertificate.test(`${name}-${one}`));
  const credentials = csi || !serves || sources.some((source) => source.serviceAccountToken?.audience);
  return [`the volume ${name}`, persistentVolumeClaim ? "storage" : credentials ? "credentials" : undefined];
}

function containerSettings({ env, envFrom, command, args }: FullContainer, manifests: Manifest[]): Setting[] {
  const byName = (name: string, value: unknown): Setting => [
    name,
    plumbing.test(name) ? undefined : (topicOf(name) ?? (remoteUrl.test(String(value)) ? "endpoint" : undefined)),
  ];
  const dataOf = (name?: string): object => {
    const map = manifests.find((manifest) => isKind(manifest, "", "ConfigMap") && manifest.metadata.name === name);
    return (map as { data?: object } | undefined)?.data ?? {};
  };
  const words = [...listOf(command), ...listOf(args)].map(String);
  return [
    ...listOf(env)
      .filter(({ valueFrom }) => !valueFrom?.fieldRef)
      .map(
        ({ name, value, valueFrom }): Setting =>
          valueFrom?.secretKeyRef ? [String(name), "credentials"] : byName(String(name), value),
      ),
    ...listOf(envFrom).flatMap(({ secretRef, configMapRef }): Setting[] =>
      secretRef
        ? [[`the Secret ${secretRef.name}`, "credentials"]]
        : Object.entries(dataOf(configMapRef?.name)).map(([name, value]) => byName(name, value)),
    ),
    // Only a flag's name is kept, since its value may be a credential.
    ...words.flatMap((word, index) => {
      const [, flag, value = words[index + 1]] = /^(--?[\w.-]+)(?:[= ](.*))?$/s.exec(word) ?? [];
      return flag ? [byName(flag, value)] : [];
    }),
  ];
}
