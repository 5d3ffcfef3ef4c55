import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { flagsWithValueIn, parseArguments, wordsOf } from "../../helm/arguments.ts";

/** For `install` and `upgrade`: puts all that is Helm's behind `--`, where commander leaves it as it was typed. */
export function keepHelmArguments([name = "", ...words]: string[], command: CommandUnknownOpts): string[] {
  const valued = command.options.filter(({ required }) => required).map(({ long = "" }) => long.slice(2));
  const own = ["h", "help", ...command.options.flatMap(({ long, short }) => [long?.slice(2), short?.slice(1)])];
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const parsed = parseArguments(words.slice(0, end), [...valued, ...flagsWithValueIn(name)]);
  const ours = parsed.filter(({ flag }) => flag !== undefined && own.includes(flag));
  const helms = parsed.filter((argument) => !ours.includes(argument));
  return [name, ...wordsOf(ours), "--", ...wordsOf(helms), ...words.slice(end)] as string[];
}
