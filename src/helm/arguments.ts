import type { Word } from "./piped-input.ts";

/** One flag with its value, or one positional argument, of `helm install` or `helm upgrade`. */
export interface HelmArgument {
  /** Its long name, without dashes. */
  flag?: string;
  value?: string;
  /** As they were typed. */
  words: Word[];
}

export const valueFlags = ["values", "set", "set-string", "set-json", "set-literal", "set-file"];

/** These say where a chart comes from, and mean nothing for a copy of it. */
const pullValues = ["version", "repo", "username", "password", "ca-file", "cert-file", "key-file", "keyring"];
export const pullFlags = [
  ...pullValues,
  "devel",
  "insecure-skip-tls-verify",
  "pass-credentials",
  "plain-http",
  "verify",
];

/** In Helm 3 or 4, these take the next word. A test holds the list against both. Any other flag takes only `=VALUE`. */
export const flagsWithValue = [
  ...valueFlags,
  ...pullValues,
  ...["description", "history-max", "labels", "name-template", "output", "post-renderer", "post-renderer-args"],
  "timeout",
];

const shortFlags: Record<string, string> = { f: "values", g: "generate-name", i: "install", l: "labels", o: "output" };

/** Reads as Helm's flag parser does. `more` are further flags that take the next word. */
export function parseArguments(words: string[], more: string[] = []): HelmArgument[] {
  const parsed: HelmArgument[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") return [...parsed, ...rest.map((value) => ({ value, words: [value] }))];
    const [, long, short, joined] = /^(?:--([^=]+)|-([^-]))(.*)$/s.exec(word) ?? [];
    const flag = long ?? (short && (shortFlags[short] ?? short));
    if (!flag) {
      parsed.push({ value: word, words: [word] });
      continue;
    }
    const takesValue = flagsWithValue.includes(flag) || more.includes(flag);
    if (takesValue && !joined) {
      const value = rest.shift();
      parsed.push({ flag, value, words: value === undefined ? [word] : [word, value] });
    } else if (short && shortFlags[short] && !takesValue && /^[^=]/.test(joined ?? "")) {
      // As in -if FILE.
      parsed.push({ flag, words: [`-${short}`] });
      rest.unshift(`-${joined}`);
    } else parsed.push({ flag, value: joined ? joined.replace(/^=/, "") : undefined, words: [word] });
  }
  return parsed;
}

/** The flags that take the next word in one of the two commands alone. */
export function flagsWithValueIn(command: string): string[] {
  return command === "upgrade" ? ["server-side"] : [];
}

export function only(all: HelmArgument[], flags: string[]): HelmArgument[] {
  return all.filter(({ flag }) => flag !== undefined && flags.includes(flag));
}

export function without(all: HelmArgument[], flags: string[]): HelmArgument[] {
  return all.filter(({ flag }) => flag === undefined || !flags.includes(flag));
}

export function wordsOf(all: HelmArgument[]): Word[] {
  return all.flatMap(({ words }) => words);
}

/** Whether a switch is on. The last one counts, and `--dry-run` has `none` for off. */
export function isOn(all: HelmArgument[], flag: string): boolean {
  const last = only(all, [flag]).at(-1);
  return last !== undefined && !/^(false|f|0|none)$/i.test(last.value ?? "");
}
