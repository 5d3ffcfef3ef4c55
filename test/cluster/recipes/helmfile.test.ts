import { describe, test } from "vitest";
import { hasDeployers } from "../../../scripts/deployer-tools.mjs";
import { inTurn } from "../../support/helms-in-turn.ts";
import { helms, ok } from "../../support/tools.ts";
import { gone, installed, project, recipe } from "./recipes.ts";

const [link, standIn, commands] = recipe("Let the plugin uninstall");
const [dryRun, destroy] = commands.split("\n").map((line) => line.replace(/ #.*/, ""));
const [inject, guardedCopy] = recipe("Deploy a guarded copy");
const onRelease = "    kubeContext: staging\n";
const inDefaults = (context) => `helmDefaults: { kubeContext: ${context} }\n`;

/** What the manual warns of. */
const preuninstall = `${standIn.replace(/^helmBinary.*\n/, "")}${onRelease}    hooks:
      - events: [preuninstall]
        command: helm
        args: [finalizer-guard, drain, "{{ .Release.Name }}", --namespace, "{{ .Release.Namespace }}"]
`;

async function synced(t, major, helmfile) {
  const p = await project(t, major);
  p.save("helmfile.yaml", helmfile);
  await ok(p.sh(`${link}helmfile sync`));
  await p.settled();
  return p;
}

describe.skipIf(!hasDeployers()).concurrent.each(helms)("Helm %i", (major) => {
  const turn = inTurn(major);

  test("the stand-in drains in the release's context wherever that is set, and not in a dry run", async (t) => {
    const p = await synced(t, major, standIn + onRelease);
    const places = [
      [standIn + inDefaults("staging"), ""],
      [`environments: { test: { kubeContext: staging } }\n---\n${standIn}`, "--environment test"],
      // The namespace is then the context's.
      [standIn.replace(/ +namespace: .*\n/, ""), "--kube-context staging"],
      [standIn, `--kubeconfig '${p.kubeconfig("staging")}'`],
    ];
    for (const [helmfile, flags] of places) {
      p.save("helmfile.yaml", helmfile);
      t.expect((await ok(p.sh(`${dryRun} ${flags}`))).all).toMatch(/staging[\s\S]*consoles?\b.*main/i);
    }
    await ok(p.sh("helmfile template"));
    t.expect(await p.state()).toEqual(installed);

    // Helm is given both contexts, and the flags for a wait.
    p.save(
      "helmfile.yaml",
      `${standIn}${onRelease}    deleteWait: true\n    deleteTimeout: 200\n${inDefaults("production")}`,
    );
    await ok(p.sh(destroy));
    t.expect(await p.state()).toEqual(gone);
    t.expect(p.production.requests).toEqual([]);
  });

  turn("a refusal fails helmfile and says why, and `installed: false` drains", async (t) => {
    const p = await synced(t, major, standIn + onRelease);
    await p.s.addFinalized("hand-made");
    await p.s.finalizersOn(2);
    const refused = await p.sh(`${destroy} --args=--scope=release`);
    t.expect([refused.failed, refused.all]).toEqual([true, t.expect.stringContaining("hand-made")]);
    t.expect(await p.state()).toMatchObject({ release: "deployed", objects: ["consoles/hand-made", "consoles/main"] });

    p.save("helmfile.yaml", `${standIn}${onRelease}    installed: false\n`);
    await ok(p.sh("helmfile sync"));
    t.expect(await p.state()).toEqual(gone);
    t.expect(p.production.requests).toEqual([]);
  });

  turn("a guarded copy drains in the release's context, and not in a dry run", async (t) => {
    const p = await project(t, major);
    p.save("helmfile.yaml", guardedCopy + onRelease);
    await ok(p.sh(`${inject}helmfile sync`));
    await p.settled();
    await ok(p.sh(dryRun));
    t.expect(await p.state()).toEqual(installed);
    await ok(p.sh(destroy));
    t.expect(await p.state()).toEqual(gone);
    t.expect(p.production.requests).toEqual([]);
  });

  turn("a preuninstall hook goes to the current context, and deletes in a dry run", async (t) => {
    const p = await synced(t, major, preuninstall);
    t.expect(p.production.requests).toEqual([]);
    await p.sh(dryRun);
    t.expect(p.production.requests).not.toEqual([]);
    t.expect(await p.state()).toEqual(installed);
    await ok(p.sh(dryRun, { KUBECONFIG: p.kubeconfig("staging") }));
    t.expect(await p.state()).toEqual({ ...gone, release: "deployed" });
  });
});
