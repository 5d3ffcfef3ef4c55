import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { inTurn } from "../support/helms-in-turn.ts";
import { reader } from "../support/reader.ts";
import { helms, read, root } from "../support/tools.ts";
import { stepsOf, withOutputs } from "../support/transcript.ts";

const guides = join(root, "docs/guides");

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);

  // `npm test -- cluster guides --update` writes the real output into the pages.
  for (const file of readdirSync(guides))
    test(`the commands of ${file} run, and print what it shows`, async (t) => {
      const page = read(guides, file);
      const person = await reader(t, page, major);
      const outputs: string[] = [];
      for (const step of stepsOf(page)) {
        const { exitCode, output } = await person.type(step.command);
        t.expect(exitCode, `${step.command}\n${output}`).toBe(step.exitCode);
        outputs.push(output);
      }
      t.expect(await person.remains()).toEqual([]);
      await t.expect(withOutputs(page, outputs)).toMatchFileSnapshot(join(guides, file));
    });
});
