import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { toolsFolder } from "./helm-tools.mjs";

const versions = { helmfile: "1.5.2", opentofu: "1.11.5", "terraform-provider-helm": "3.1.2" };
const folder = join(toolsFolder, `deployers-${Object.values(versions).join("-")}`);

/** What the tests of docs/integrations.md run. `providers` is for `tofu init -plugin-dir`. */
export const deployers = {
  helmfile: join(folder, "bin", "helmfile"),
  tofu: join(folder, "bin", "tofu"),
  providers: join(folder, "plugins"),
};

export const hasDeployers = () => Object.values(deployers).every(existsSync);

/**
 * Installs them if they are missing. The lab has no route out, so this comes before it.
 * @returns {string | undefined} why they cannot be had, if they cannot
 */
export function installDeployers() {
  if (hasDeployers()) return undefined;
  const packages = Object.entries(versions).map(([name, version]) => `${name}=${version}`);
  console.error(`Installing ${packages.join(", ")} into ${folder}...`);
  // Their one dependency is a third Helm.
  const conda = spawnSync(
    "micromamba",
    ["create", "-qy", "--no-deps", "-p", folder, "-c", "conda-forge", ...packages],
    {
      stdio: ["ignore", 2, 2],
    },
  );
  if (conda.error) return "helmfile and OpenTofu are installed with micromamba, which cannot be started";
  return conda.status === 0 && hasDeployers() ? undefined : `micromamba could not install ${packages.join(", ")}`;
}
