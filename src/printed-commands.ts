import { shellWord } from "./text.ts";

/** What is false or absent is left out. */
export type CommandWord = string | false | undefined;

/** The flags that lead Helm and kubectl to the cluster of this run. */
export interface ConnectionFlags {
  helm: string[];
  kubectl: string[];
}

let connection: ConnectionFlags = { helm: [], kubectl: [] };

/** Without these, a command that is pasted would go to the current context, which may be another cluster. */
export function printCommandsWith(flags: ConnectionFlags): void {
  connection = flags;
}

/** Each flag with its value, once for each value that it was given. */
export function flagWords(given: Record<string, string | string[] | undefined>): string[] {
  return Object.entries(given).flatMap(([flag, values = []]) => [values].flat().flatMap((value) => [flag, value]));
}

function line(words: CommandWord[]): string {
  return words.flatMap((word) => (typeof word === "string" ? shellWord(word) : [])).join(" ");
}

export function helmCommand(...words: CommandWord[]): string {
  return line(["helm", ...words, ...connection.helm]);
}

export function pluginCommand(...words: CommandWord[]): string {
  return helmCommand("finalizer-guard", ...words);
}

export function kubectlCommand(...words: CommandWord[]): string {
  return line(["kubectl", ...words, ...connection.kubectl]);
}
