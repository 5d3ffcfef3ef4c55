/**
 * The commands of a page. In an `sh` block each line is one. In a `console` block they follow `$ `, and the lines below
 * each are its output. A command exits with 0 unless it ends in `# exit N`.
 */
export interface Step {
  command: string;
  exitCode: number;
  /** The index of the command's line. */
  line: number;
  /** Absent in an `sh` block, which shows no output. */
  shown?: string[];
}

const gap = "...";
const longestLine = 280;
/** What a `StatusLine` or the hook prints only if a step is slow. */
const statusLine = /^(waiting for |judged \d+ of )/;

export function stepsOf(page: string): Step[] {
  const steps: Step[] = [];
  let language: string | undefined;
  for (const [line, text] of page.split("\n").entries()) {
    const add = (command: string, shown?: string[]): number =>
      steps.push({ command, exitCode: Number(/# exit (\d+)/.exec(command)?.[1] ?? 0), line, shown });
    if (text.startsWith("```")) language = language === undefined ? text.slice(3) : undefined;
    else if (language === "sh") add(text);
    else if (language === "console" && text.startsWith("$ ")) add(text.slice(2), []);
    else if (language === "console") steps.at(-1).shown.push(text);
  }
  return steps;
}

/** What a page shows of a command's output. It is the same under Helm 3 and 4, and on a slow machine. */
export function abridged(output: string): string[] {
  const text = output
    // Helm 4 prints a hook's log as one quoted line.
    .replace(/^.*\bmsg=("(?:[^"\\]|\\.)*").*$/gm, (_, quoted) => JSON.parse(quoted).trimEnd())
    .replace(/^NAME: [\s\S]*?^TEST SUITE: .*$/gm, gap)
    .trimEnd();
  return (text ? text.split("\n") : [])
    .filter((line) => !statusLine.test(line))
    .map((line) =>
      line.length > longestLine ? `${line.slice(0, line.lastIndexOf(" ", 110))} ${gap}` : line.trimEnd(),
    );
}

/** Without what differs from run to run: times, durations, and random or hashed names. */
function steady(line: string): string {
  return line
    .replace(/\d{8}T\d{6}Z/g, "TIME")
    .replace(/\b\d+(\.\d+)?(m?s| seconds?)\b/g, "DURATION")
    .replace(/-[0-9a-f]{8,}\b/g, "-HASH");
}

/** A line `...` stands for any number of lines, and ` ...` at the end of a line for the rest of it. */
export function fits(shown: string[], output: string[]): boolean {
  const [first, ...rest] = shown;
  if (first === undefined) return output.length === 0;
  if (first === gap) return fits(rest, output) || (output.length > 0 && fits(shown, output.slice(1)));
  if (output.length === 0) return false;
  const [expected, real] = [steady(first), steady(output[0])];
  const same = expected.endsWith(` ${gap}`) ? real.startsWith(expected.slice(0, -gap.length)) : real === expected;
  return same && fits(rest, output.slice(1));
}

/** The page, with the real output of each step wherever what it shows does not fit. */
export function withOutputs(page: string, outputs: string[]): string {
  const lines = page.split("\n");
  for (const [index, { line, shown }] of [...stepsOf(page).entries()].reverse()) {
    const real = abridged(outputs[index]);
    if (shown && !fits(shown, real)) lines.splice(line + 1, shown.length, ...real);
  }
  return lines.join("\n");
}
