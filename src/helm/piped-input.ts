import { join } from "node:path";
import { execa } from "execa";
import { withScratch } from "../scratch.ts";

/** A word that ends in a file's path, where the file exists only in memory. Values can be secret. */
export interface Piped {
  prefix: string;
  bytes: Buffer;
}

export type Word = string | Piped;

/** Gives the first such file to stdin, and each further one to a named pipe, so that none is written to a disk. */
export function withPipes<T>(words: Word[], use: (args: string[], input?: Buffer) => Promise<T>): Promise<T> {
  const [first, ...others] = words.filter((word) => typeof word !== "string");
  const argsWith = (pipes: string[]): string[] =>
    words.map((word) => (typeof word === "string" ? word : word.prefix + (pipes[others.indexOf(word)] ?? "-")));
  if (others.length === 0) return use(argsWith([]), first?.bytes);
  return withScratch(async (folder) => {
    const pipes = others.map((_, index) => join(folder, `values-${index}`));
    await execa("mkfifo", pipes);
    // A process, because opening a pipe blocks until Helm reads it, which it may never do.
    const writers = others.map(({ bytes }, index) =>
      execa("tee", [pipes[index] as string], { input: bytes, stdout: "ignore", reject: false }),
    );
    try {
      return await use(argsWith(pipes), first?.bytes);
    } finally {
      for (const writer of writers) writer.kill();
    }
  });
}
