import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Manifest } from "../../model/manifest.ts";
import { isInCrdsFolder } from "../../model/manifest-source.ts";

/** A release is stored in one Secret, and Kubernetes refuses a larger one. */
const recordLimit = 2 ** 20;

/**
 * About how much of that limit a release takes. Its record is the top chart's files in base64 and all that was
 * rendered, as JSON, gzipped, and in base64 again. Folders that Helm gives no meaning are often in .helmignore.
 */
export function shareOfRecordLimit(folder: string, manifests: Manifest[]): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (file) => /^((templates|crds|files)[\\/].*|[^\\/]+)$/.test(file) && statSync(join(folder, file)).isFile(),
  );
  const stored = files.sort().map((file) => readFileSync(join(folder, file), "base64"));
  const record = JSON.stringify([stored, manifests.filter((manifest) => !isInCrdsFolder(manifest))]);
  return (gzipSync(record).length * 4) / 3 / recordLimit;
}
