import { splitResource } from "../model/kube-object.ts";
import { containersOf, hookEvents, listOf, type Manifest, podSpecOf, runsPod } from "../model/manifest.ts";
import { allows, type Grant } from "../model/rbac.ts";
import type { FoundKind, Inventory } from "./inventory.ts";
import { grantsOf } from "./operators/rbac.ts";

/** A delete hook's Job or Pod that the chart's authors wrote. */
export interface DeleteHook {
  manifest: Manifest;
  grants: Grant[];
  /** Its commands, and the scripts that it mounts from ConfigMaps. */
  script: string;
  scripts: Manifest[];
  /** The managed kinds that the script names. */
  kinds: FoundKind[];
  /** `drains` deletes custom resources, `gates` refuses while some exist, `strips` removes their finalizers. */
  purpose: "drains" | "gates" | "strips" | "other";
}

/** Not the whole inventory: to spread that would judge `holdsData`, which reads every schema. */
type HookContext = Pick<Inventory, "manifests" | "kinds" | "releaseNamespace" | "ownHook">;

export function deleteHooksIn(
  { manifests, kinds: all, releaseNamespace, ownHook }: HookContext,
  events = ["pre-delete"],
): DeleteHook[] {
  const managed = all.filter(({ role }) => role === "managed");
  return manifests
    .filter((manifest) => hookEvents(manifest).some((event) => events.includes(event)) && runsPod(manifest))
    .map((manifest) => {
      const scripts = mountedBy(manifest, manifests);
      const script = scriptOf(manifest, scripts);
      const grants = grantsOf(manifest, manifests, releaseNamespace);
      const words = new Set(script.toLowerCase().split(/[^a-z0-9.]+/));
      const kinds = managed.filter((kind) => namesOf(kind).some((name) => words.has(name)));
      const mayTouch = managed.some(({ resource }) =>
        allows(grants, resource, "delete", "deletecollection", "update", "patch"),
      );
      const purpose = purposeOf(script.replace(/\\\r?\n/g, " "), kinds.length > 0, mayTouch);
      return {
        manifest,
        grants,
        script,
        scripts,
        kinds,
        purpose: purpose === "drains" && kinds.length === 0 ? (ownHook ?? purpose) : purpose,
      };
    });
}

/** The chart's own hook that does the guard's job, well or not. With it, lint asks for no guard and inject adds none. */
export function rivalHookIn({ manifests, kinds: all, releaseNamespace, ownHook }: HookContext): DeleteHook | undefined {
  const kinds = all.map((kind): FoundKind => (kind.external ? { ...kind, role: "managed" } : kind));
  return deleteHooksIn({ manifests, kinds, releaseNamespace, ownHook }).find(
    ({ purpose }) => purpose === "drains" || purpose === "gates",
  );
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
    return /(kubectl|\boc\b)[^\n|;&]*\sdelete\s/.test(script)
      ? "drains"
      : /\bexit\s+["$1-9]/.test(script)
        ? "gates"
        : "other";
  // A program of the project's own shows its purpose only by its name and its rights.
  const tearsDown =
    /uninstall|pre-?delete|clean-?up|drain|teardown/i.test(script) || (namesKinds && /delete/i.test(script));
  return tearsDown && (mayTouch || namesKinds) && !/kubectl/.test(script) ? "drains" : "other";
}

function mountedBy(hook: Manifest, manifests: Manifest[]): Manifest[] {
  const mounted = listOf((podSpecOf(hook) as { volumes?: { configMap?: { name?: string } }[] }).volumes).map(
    ({ configMap }) => configMap?.name,
  );
  return manifests.filter(({ kind, metadata }) => kind === "ConfigMap" && mounted.includes(metadata.name));
}

function scriptOf(hook: Manifest, files: Manifest[]): string {
  const commands = containersOf(hook).map(({ image, command, args }) =>
    // A kubectl image has the program as its entry point.
    [...(command ? listOf(command) : /kubectl/.test(image ?? "") ? ["kubectl"] : []), ...listOf(args)].join(" "),
  );
  return [
    ...commands,
    ...files.flatMap((file) => Object.values((file as { data?: Record<string, string> }).data ?? {})),
  ].join("\n");
}
