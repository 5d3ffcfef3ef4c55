import { containersOf } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";
import { eachHook } from "./each-hook.ts";

export const hookLatestImage: LintRule = {
  id: "hook-latest-image",
  severity: "warning",
  summary:
    "A hook's image is first pulled at uninstall, perhaps years later, when `latest` may be a very different version.",
  remedy: "Pin a tag or a digest.",
  check: eachHook(({ manifest }) => {
    const image = containersOf(manifest)
      .map((container) => String(container.image))
      .find((name) => /(^|\/)[^/:@]+(:latest)?$/.test(name));
    return image && `uses ${image}, which is not pinned`;
  }),
};
