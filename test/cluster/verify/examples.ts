import { describe } from "vitest";
import { inTurn } from "../../support/helms-in-turn.ts";
import { printedCommand, runAsPrinted } from "../../support/printed.ts";
import { helms, ok } from "../../support/tools.ts";
import { toVerify } from "../../support/verify.ts";

const hang = (kind, finalizer, ...names) => names.map((name) => `object-hangs ${kind}/${name} GROUP/${finalizer}`);
const leak = (prefix, ...names) => names.map((name) => `object-leaks ${prefix}.HOME.${name}`);

const examples = {
  "kiali-like": {
    errors: [...hang("Console", "finalizer", "main"), ...leak("ClusterRole/console", "main")],
    rescued: true,
  },
  "strimzi-like": {
    errors: [
      ...hang("Topic", "topic-operator", "orders", "payments"),
      ...leak("ConfigMap/topic", "orders", "payments"),
    ],
  },
  "grafana-like": {
    errors: [...hang("Dashboard", "cleanup", "errors", "latency"), ...leak("ConfigMap/dashboard", "errors", "latency")],
  },
  "sdk-like": {
    errors: [...hang("Cache", "finalizer", "pages", "sessions"), ...leak("ConfigMap/cache", "pages", "sessions")],
    rescued: true,
  },
};

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);
  for (const [which, { errors, rescued }] of Object.entries(examples))
    test(`verify fails ${which}, passes it with the guard, and leaves no trace`, async (t) => {
      const s = await toVerify(t, which, { major });
      const unguarded = await s.report();
      t.expect(unguarded, unguarded.stderr).toMatchObject({
        exitCode: 2,
        proved: false,
        remains: [],
        errors: errors.map((line) => line.replace("GROUP", s.group).replace("HOME", s.home)),
      });
      // The others' finalizers need an object that went with the release.
      t.expect(unguarded.stderr).toContain(rescued ? "Starting a copy of the operator" : "Took the finalizer");
      t.expect(await s.traces()).toEqual([]);

      await ok(runAsPrinted(printedCommand(unguarded.findings[0].remedy, "inject"), { major }));
      const guarded = await s.verify();
      t.expect(guarded.exitCode, guarded.all).toBe(0);
      t.expect(guarded.stdout).toMatch(new RegExp(`uninstalls cleanly.*; ${s.shape.own} objects? had a finalizer$`));
      t.expect(await s.traces()).toEqual([]);
    });
});
