import { containersOf } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

export const hookWithdrawnImage: LintRule = {
  id: "hook-withdrawn-image",
  severity: "error",
  summary:
    "Bitnami withdrew its versioned images from Docker Hub in 2025. A hook's image is frozen in the release and first pulled at uninstall, which then fails.",
  remedy: "Use an image from the tool's own makers, such as registry.k8s.io/kubectl, with a pinned tag.",
  check: eachHook(({ manifest }) => {
    const image = containersOf(manifest)
      .map((container) => String(container.image))
      .find((name) => /^((index\.|registry-1\.)?docker\.io\/)?bitnami(legacy)?\//.test(name));
    if (image?.includes("bitnamilegacy/"))
      return {
        message: `uses ${image}, from Bitnami's legacy archive, which may be withdrawn too`,
        severity: "warning",
      };
    return image && `uses ${image}, from the catalog that Bitnami withdrew from Docker Hub`;
  }),
};
