import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inSeconds, medians, plugin, report, timed } from "./measure.mjs";
import { charts, folder, seconds, template } from "./samples.mjs";

const valuesOf = (chart) => (existsSync(`${chart}.values.yaml`) ? ["-f", `${chart}.values.yaml`] : []);

// In the place of Helm's own install, a script notes the time.
const untilHelm = join(folder, "until-helm");
writeFileSync(untilHelm, `#!/bin/sh\n[ "$1" = install ] || exec "$HELM4" "$@"\necho >"$0.called"\n`, { mode: 0o755 });
for (const [name, chart] of charts) {
  const install = async () => {
    const start = Date.now();
    await timed([...plugin, "install", "demo", chart, ...valuesOf(chart)], { env: { HELM_BIN: untilHelm } });
    return (statSync(`${untilHelm}.called`).mtimeMs - start) / 1000;
  };
  const [base, prepared] = await medians(9, [seconds([...template(chart), ...valuesOf(chart)]), install]);
  const most = 2 * base + 0.5;
  report(
    `install of ${name}, until Helm`,
    inSeconds(prepared),
    inSeconds(base),
    "helm template",
    `at most ${inSeconds(most)}`,
    prepared <= most,
  );
}
