/** Far above what real charts need, and low enough that a refusal is quick. docs/limits.md explains each. */
export const limits = {
  /** Helm's own limit for an unpacked chart. */
  archiveBytes: 100 * 2 ** 20,
  archiveFiles: 20_000,
} as const;
