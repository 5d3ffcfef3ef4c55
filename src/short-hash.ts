import { createHash } from "node:crypto";

/** The start of a SHA-256, as `sha256sum | trunc` gives it in a template. */
export function shortHash(text: string, length = 8): string {
  return createHash("sha256").update(text).digest("hex").slice(0, length);
}
