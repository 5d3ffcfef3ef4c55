import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { read, root, run, scratch, write } from "./support/tools.ts";

/** From the top, as docs/architecture.md lists them. */
const layers = [...read(root, "docs/architecture.md").matchAll(/^\| `(\w+)\/` \|/gm)].map(([, name]) => name);

test("the manual lists every folder of src", () => {
  expect(layers.toSorted()).toEqual(readdirSync(join(root, "src")).filter((name) => !name.includes(".")));
});

test("the linter refuses each import that points up, and no other", async () => {
  const pairs = layers.flatMap((from, top) => layers.map((to, bottom) => ({ from, to, refused: bottom < top })));
  const imports = [
    ...pairs.map(({ from, to, refused }) => ({
      file: `src/${from}/deep/${to}.ts`,
      path: `../../${to}/a/b.ts`,
      refused,
    })),
    { file: "src/root.ts", path: "./model/a.ts", refused: true },
    { file: "src/hook/package.ts", path: "yaml", refused: true },
    { file: "src/drain/decide/client.ts", path: "../../kube/client.ts", refused: true },
    { file: "src/drain/decide/words.ts", path: "../messages.ts", refused: true },
  ];
  const cwd = write(scratch(), {
    "biome.json": read(root, "biome.json"),
    ...Object.fromEntries(imports.map(({ file, path }) => [file, `export { a } from "${path}";\n`])),
  });
  const args = ["lint", "--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = await run(join(root, "node_modules/.bin/biome"), args, { cwd });
  const flagged = [...stdout.matchAll(/noRestrictedImports,file=.*?(src\/[^,]+)/g)].map(([, file]) => file);
  expect(flagged.sort()).toEqual(imports.flatMap(({ file, refused }) => (refused ? file : [])).sort());
});
