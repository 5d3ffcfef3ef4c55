import { scratchName } from "../../src/commands/rescue/scratch-namespace.ts";
import { seeAll } from "../../src/commands/verify/footprint/footprint.ts";
import { namespaceFor } from "../../src/commands/verify/plan.ts";
import { client } from "./cluster.ts";
import { otherContext } from "./printed.ts";
import { scenario } from "./scenario.ts";
import { plugin } from "./tools.ts";

/** A scenario whose chart is never installed by the test. The current context of its kubeconfig is refused. */
export async function toVerify(t, which, options) {
  const s = await scenario(t, which, { guard: false, ...options });
  const home = namespaceFor({ name: s.id });
  const words = (args) => ["verify", s.chart, "--settle=4s", ...otherContext(), ...args];
  return {
    ...s,
    home,
    words,
    verify: (...args) => plugin(words(args), { major: s.major, cwd: s.folder }),
    /** The exit code, the chart's JSON, and each error as `rule Kind/name finalizers`. */
    async report(...args) {
      const { exitCode, stdout, stderr } = await plugin(words(["-o", "json", ...args]), { major: s.major });
      const [chart] = JSON.parse(stdout).charts;
      const errors = chart.findings
        .filter(({ severity, suppressed }) => severity === "error" && !suppressed)
        .map(({ rule, object, finalizers = [] }) => [rule, object, ...finalizers].join(" "));
      return { exitCode, stderr, ...chart, errors: errors.sort() };
    },
    /** Whatever names the chart or a namespace of its runs, of every kind, outside the test's own namespace. */
    async traces() {
      const marks = [s.id, home, scratchName(s.id, home), scratchName(s.id, undefined)];
      return (await seeAll(client)).seen
        .filter(({ name, namespace }) => (namespace ?? name) !== s.ns)
        .filter(({ listed }) => marks.some((mark) => JSON.stringify(listed.object).includes(mark)))
        .map(({ kind, name }) => `${kind}/${name}`);
    },
  };
}
