import { expect, test } from "vitest";
import { forCommander } from "../../src/cli/program.ts";
import { flagsWithValue, flagsWithValueIn, isOn, parseArguments, wordsOf } from "../../src/helm/arguments.ts";
import { helm, helms, ok } from "../support/tools.ts";

const calls = helms.flatMap((major) => ["install", "upgrade"].map((command) => [major, command]));

test.for(calls)("every flag of Helm %i's %s that takes the next word is known", async ([major, command]) => {
  const [, own] = (await ok(helm(major, [command, "--help"]))).stdout.split(/^(?:Global )?Flags:/m);
  const flags = [...own.matchAll(/^ +(?:-\w, )?--([\w-]+)( \w+(?= {2}))?/gm)];
  const known = [...flagsWithValue, ...flagsWithValueIn(command)];
  expect(flags.length).toBeGreaterThan(40);
  expect(flags.filter(([, name, type]) => Boolean(type) !== known.includes(name)).map(([, name]) => name)).toEqual([]);
});

test.for([
  ["r c -f a --set=b=c", "r c values:a set:b=c"],
  ["-if a r --wait c", "install values:a r wait c"],
  ["-fa -o=json -g c", "values:a output:json generate-name c"],
  ["r --description --wait c --dry-run=server", "r description:--wait c dry-run:server"],
  ["r -- -c", "r -c"],
])("%s", ([line, meaning]) => {
  const parsed = parseArguments(line.split(" "));
  expect(parsed.map(({ flag, value }) => [flag, value].filter(Boolean).join(":")).join(" ")).toBe(meaning);
});

test("words stay as they were typed, and the last switch counts", () => {
  const words = ["r", "--set", "a=b c", "-fx", "--wait=legacy", "--dry-run", "--dry-run=none", "--verify"];
  const parsed = parseArguments(words);
  expect([wordsOf(parsed), isOn(parsed, "dry-run"), isOn(parsed, "verify")]).toEqual([words, false, true]);
});

test("the value of one of Helm's flags is never taken for one of the plugin's", () => {
  expect(forCommander("upgrade r --description --drain c --scope release -y --set x".split(" ")).join(" ")).toBe(
    "upgrade --scope release -y -- r --description --drain c --set x",
  );
});
