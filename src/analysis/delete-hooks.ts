import { splitResource } from "../kube/objects.ts";
import type { FoundKind, Inventory } from "./inventory.ts";
import { hookEvents, isKind, listOf, type Manifest, podSpecOf } from "./manifests.ts";
import { allows, type Grant, grantsOf } from "./rbac.ts";

/** A pre-delete Job or Pod that the chart's authors wrote. */
export interface DeleteHook {
  manifest: Manifest;
  grants: Grant[];
  /** Its commands, and the scripts that it mounts from ConfigMaps. */
  script: string;
  /** The managed kinds that the script names. */
  kinds: FoundKind[];
  /** `drains` deletes custom resources, `gates` refuses while some exist, `strips` removes their finalizers. */
  purpose: "drains" | "gates" | "strips" | "other";
}

export function deleteHooksIn({ manifests, kinds: all, home }: Inventory): DeleteHook[] {
  const managed = all.filter(({ role }) => role === "managed");
  return manifests
    .filter(
      (manifest) =>
        hookEvents(manifest).includes("pre-delete") &&
        (isKind(manifest, "batch", "Job") || isKind(manifest, "", "Pod")),
    )
    .map((manifest) => {
      const script = scriptOf(manifest, manifests);
      const grants = grantsOf(manifest, manifests, home);
      const words = new Set(script.toLowerCase().split(/[^a-z0-9.]+/));
      const kinds = managed.filter((kind) => namesOf(kind).some((name) => words.has(name)));
      const mayTouch = managed.some(({ resource }) =>
        allows(grants, resource, "delete", "deletecollection", "update", "patch"),
      );
      return { manifest, grants, script, kinds, purpose: purposeOf(script, kinds.length > 0, mayTouch) };
    });
}

function namesOf({ resource, crd }: FoundKind): string[] {
  const { plural, group } = splitResource(resource);
  const singular = crd?.kind.toLowerCase() ?? plural.replace(/s$/, "");
  return [plural, singular, resource, `${singular}.${group}`];
}

function purposeOf(script: string, namesKinds: boolean, mayTouch: boolean): DeleteHook["purpose"] {
  if (/finalizer/i.test(script) && /patch|remove|clean|strip/i.test(script) && !/\bdelete\s/.test(script))
    return "strips";
  if (namesKinds && /kubectl|\boc\b/.test(script))
    return /\bdelete\b/.test(script) ? "drains" : /\bexit\s+[1-9]/.test(script) ? "gates" : "other";
  // A program of the project's own shows its purpose only by its name and its rights.
  const tearsDown =
    /uninstall|pre-?delete|clean-?up|drain|teardown/i.test(script) || (namesKinds && /delete/i.test(script));
  return tearsDown && (mayTouch || namesKinds) && !/kubectl/.test(script) ? "drains" : "other";
}

function scriptOf(hook: Manifest, manifests: Manifest[]): string {
  const pod = podSpecOf(hook);
  const mounted = listOf((pod as { volumes?: { configMap?: { name?: string } }[] }).volumes).map(
    ({ configMap }) => configMap?.name,
  );
  const files = manifests.filter(({ kind, metadata }) => kind === "ConfigMap" && mounted.includes(metadata.name));
  const commands = [...listOf(pod.initContainers), ...listOf(pod.containers)].map(({ image, command, args }) =>
    // A kubectl image has the program as its entry point.
    [...(command ? listOf(command) : /kubectl/.test(image ?? "") ? ["kubectl"] : []), ...listOf(args)].join(" "),
  );
  return [
    ...commands,
    ...files.flatMap((file) => Object.values((file as { data?: Record<string, string> }).data ?? {})),
  ].join("\n");
}
