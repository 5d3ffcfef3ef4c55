import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "../../chart/chart.ts";
import { parseYaml } from "../../chart/files.ts";
import { nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { Failure } from "../../failure.ts";
import { groupOf, isKind, type Manifest } from "../../model/manifest.ts";

/** The objects in these files and folders. `source` is the file of each. */
export async function readSamples(paths: string[]): Promise<Manifest[]> {
  const samples: Manifest[] = [];
  for (const path of paths) {
    const known = samples.length;
    for (const file of filesAt(path)) {
      const name = nameOfInput(file);
      samples.push(...parseYaml(await readRendered(file), name).flatMap((document) => objectsIn(document, name)));
    }
    if (samples.length === known)
      throw new Failure(
        `--samples ${path} holds no Kubernetes object`,
        "Give a YAML or JSON file with custom resources, or a folder of such files.",
      );
  }
  return samples;
}

function filesAt(path: string): string[] {
  if (path !== "-" && !existsSync(path))
    throw new Failure(`there is no file or folder ${path}`, "Give --samples a YAML file, or a folder of them.");
  if (!isFolder(path)) return [path];
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(ya?ml|json)$/i.test(name) && !/(^|[\\/])(\.|kustomization\.ya?ml$)/.test(name))
    .sort()
    .map((name) => join(path, name))
    .filter((file) => !isFolder(file));
}

function objectsIn(document: unknown, source: string): Manifest[] {
  if (document === null) return [];
  const object = document as Partial<Manifest> & { items?: unknown };
  if (String(object.kind).endsWith("List") && Array.isArray(object.items))
    return object.items.flatMap((item) => objectsIn(item, source));
  const { apiVersion, kind, metadata } = object;
  if (typeof apiVersion !== "string" || typeof kind !== "string")
    throw new Failure(
      `${source} holds a document without apiVersion and kind`,
      "Keep only Kubernetes objects among the samples.",
    );
  if (groupOf(object) === "kustomize.config.k8s.io") return [];
  const {
    name = metadata?.generateName?.concat("sample"),
    namespace,
    labels,
    annotations,
    finalizers,
  } = metadata ?? {};
  if (typeof name !== "string" || !name)
    throw new Failure(`a ${kind} in ${source} has no name`, "Give it metadata.name, in quotes if it is a number.");
  // What `kubectl get` adds to the metadata would be refused, or would tie it to objects of another cluster.
  return [{ ...object, apiVersion, kind, metadata: { name, namespace, labels, annotations, finalizers }, source }];
}

/** A sample goes into the run's namespace, unless it names one that the chart or the samples make. */
export function placeSamples(samples: Manifest[], rendered: Manifest[], namespace: string): Manifest[] {
  const made = [...samples, ...rendered].filter((one) => isKind(one, "", "Namespace")).map((one) => one.metadata.name);
  return samples.map((sample) =>
    made.includes(sample.metadata.namespace ?? "")
      ? sample
      : { ...sample, metadata: { ...sample.metadata, namespace } },
  );
}
