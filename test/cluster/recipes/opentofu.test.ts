import { describe } from "vitest";
import { deployers, hasDeployers } from "../../../scripts/deployer-tools.mjs";
import { get } from "../../support/cluster.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { helms, ok } from "../../support/tools.ts";
import { gone, installed, project, recipe } from "./recipes.ts";

const [cluster, main] = recipe("Uninstall from a provisioner");
const apply = "tofu apply -auto-approve -no-color";
const destroy = "tofu destroy -auto-approve -no-color";
// conda-forge files the provider under Terraform's name for it, which is not OpenTofu's default.
const providers = `terraform {
  required_providers {
    helm = { source = "registry.terraform.io/hashicorp/helm" }
  }
}
`;

async function applied(t, major) {
  const p = await project(t, major);
  p.save("cluster.yaml", cluster.replace(/(config_path: ).*/, `$1${p.kubeconfig("production")}`));
  p.save("providers.tf", providers);
  p.save("main.tf", main);
  await ok(p.sh(`tofu init -plugin-dir="$PROVIDERS"; ${apply}`, { PROVIDERS: deployers.providers }));
  await p.settled();
  return p;
}

describe.skipIf(!hasDeployers()).concurrent.each(helms)("Helm %i", (major) => {
  const turn = inTurn(major);

  turn("only a replace and a destroy drain, in the provider's context, and a refusal keeps the release", async (t) => {
    const p = await applied(t, major);
    const uid = async () => (await get(p.s.resource(), p.s.ns, "main")).metadata.uid;
    const first = await uid();
    p.save("main.tf", main.replace(/^ +chart .*/m, '$&\n  values = ["replicas: 1"]'));
    t.expect((await ok(p.sh(`tofu plan -destroy; ${apply}`))).all).toContain("1 changed");
    t.expect([await p.state(), await uid()]).toEqual([installed, first]);

    // Only a drain takes a hand-made object.
    await p.s.addFinalized("hand-made");
    await p.s.finalizersOn(2);
    await ok(p.sh(`${apply} -replace=helm_release.demo`));
    await p.settled();
    t.expect(await p.state()).toEqual(installed);
    t.expect(await uid()).not.toBe(first);

    const elsewhere = await p.s.namespace("other");
    await p.s.addFinalized("theirs", { namespace: elsewhere });
    await p.s.finalizersOn(2);
    const refused = await p.sh(destroy);
    t.expect([refused.failed, refused.all]).toEqual([true, t.expect.stringContaining(`${elsewhere}/theirs`)]);
    t.expect(await p.state()).toMatchObject({ release: "deployed", objects: ["consoles/main", "consoles/theirs"] });

    await ok(p.sh(`kubectl --context staging delete ${p.s.resource()} theirs -n ${elsewhere}; ${destroy}`));
    t.expect(await p.state()).toEqual(gone);
    t.expect(p.production.requests).toEqual([]);
  });

  turn(
    "without its flags the provisioner goes to the current context; a release that is gone needs none",
    async (t) => {
      const p = await applied(t, major);
      p.save("main.tf", main.replace(/ \\\n.*--kube-context.*/, ""));
      t.expect(p.production.requests).toEqual([]);
      await p.sh(destroy);
      t.expect(p.production.requests).not.toEqual([]);
      t.expect(await p.state()).toEqual(installed);

      p.save("main.tf", main);
      await ok(p.s.plugin(["uninstall", "demo"]));
      t.expect((await ok(p.sh(destroy))).all).not.toContain("local-exec");
      t.expect((await ok(p.sh("tofu state list"))).stdout).toBe("");
    },
  );
});
