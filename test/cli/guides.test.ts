import { expect, test } from "vitest";
import { read, root } from "../support/tools.ts";
import { abridged, fits, stepsOf, withOutputs } from "../support/transcript.ts";

const fenced = (language: string, ...lines: string[]): string => [`\`\`\`${language}`, ...lines, "```"].join("\n");

test.for([
  ["maintain-a-chart", ["inject", "lint", "verify"]],
  ["install-a-chart", ["inject", "install", "upgrade"]],
  ["run-a-cluster", ["audit", "drain", "protect", "uninstall"]],
  ["get-unstuck", ["doctor", "rescue"]],
] as const)("the README leads to %s, which types its reader's commands", ([name, commands]) => {
  const file = `docs/guides/${name}.md`;
  expect(read(root, "README.md")).toContain(`](${file})`);
  const page = read(root, file);
  const typed = stepsOf(page).flatMap(({ command }) => /^helm finalizer-guard (\w+)/.exec(command)?.[1] ?? []);
  expect([...new Set(typed)].sort()).toEqual(commands);
  // The cluster test would pass over a command in any other block.
  const languages = [...page.matchAll(/^```(.*)\n[\s\S]*?^```$/gm)].map(([, language]) => language);
  expect(languages.filter((language) => !["sh", "console"].includes(language))).toEqual([]);
});

test("a page's commands have an exit code, and in a console block an output", () => {
  const page = [fenced("sh", "one"), "$ prose", fenced("console", "$ two  # exit 2", "a", "", "b", "$ three")].join(
    "\n",
  );
  expect(stepsOf(page)).toEqual([
    { command: "one", exitCode: 0, line: 1, shown: undefined },
    { command: "two  # exit 2", exitCode: 2, line: 5, shown: ["a", "", "b"] },
    { command: "three", exitCode: 0, line: 9, shown: [] },
  ]);
});

test.for([
  [["a", "b"], ["a", "b"], true],
  [["a", "b"], ["b", "a"], false],
  [["a"], ["a", "b"], false],
  [["a", "b"], ["a"], false],
  [["a", "...", "d"], ["a", "b", "c", "d"], true],
  [["a", "...", "d"], ["a", "b", "c"], false],
  [["a long ..."], ["a long line"], true],
  [["a long ..."], ["a short line"], false],
  [["2 objects"], ["3 objects"], false],
  [["x-20260101T120000Z.yaml, y-0123abcd, 3s"], ["x-20270202T130101Z.yaml, y-ffff0000, 12s"], true],
] as const)("whether %j fits the output %j: %s", ([shown, output, expected]) => {
  expect(fits([...shown], [...output])).toBe(expected);
});

test("Helm's status, its quoting of a hook's log and the lines of a slow run are left out", () => {
  const output =
    'judged 1 of 2 releases\nwaiting for 2 topics\nlevel=INFO msg="one\\n\\"two\\"\\n"\nNAME: a\nREVISION: 1\nTEST SUITE: None\n';
  expect(abridged(output)).toEqual(["one", '"two"', "..."]);
});

test("only the output that no longer fits is rewritten, and then it fits", () => {
  const page = (...second: string[]): string =>
    [fenced("sh", "setup"), fenced("console", "$ first", "a", "...", "$ second", ...second), "Prose."].join("\n");
  const outputs = ["unseen", "a\nb\n", `new\n${"word ".repeat(100)}\n`];
  const rewritten = withOutputs(page("old"), outputs);
  expect(rewritten).toBe(page("new", `${"word ".repeat(22)}...`));
  expect(withOutputs(rewritten, outputs)).toBe(rewritten);
});
