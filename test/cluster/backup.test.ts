import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { awkwardSpec, longIntegers } from "../support/awkward-values.ts";
import { createCrd, kubeconfig, kubectl, remove } from "../support/cluster.ts";
import { scenario } from "../support/scenario.ts";
import { helmBinary, ok, read, root, run, write } from "../support/tools.ts";

const specs = { awkward: awkwardSpec, large: JSON.stringify({ json: "x".repeat(300_000) }) };

/** Creates these objects, and reads their specs, as raw JSON: neither the product's parser nor YAML is on the way. */
async function rawObjects(s, resource, kind, finalizers) {
  const [, plural, group] = /^([^.]+)\.(.*)/.exec(resource);
  const path = `/apis/${group}/v1/namespaces/${s.ns}/${plural}`;
  for (const [name, spec] of Object.entries(specs)) {
    const head = JSON.stringify({ apiVersion: `${group}/v1`, kind, metadata: { name, finalizers } });
    await ok(kubectl(["create", "--raw", path, "-f", "-"], { input: `${head.slice(0, -1)},"spec":${spec}}` }));
  }
  const specOf = async (name) =>
    /"spec":\{.*?(?=,"status":|\}$)/s.exec((await kubectl(["get", "--raw", `${path}/${name}`])).stdout.trim())?.[0];
  return async () => ({ awkward: await specOf("awkward"), large: await specOf("large") });
}

function restore(folder, file) {
  const [, args] = /Restore it with: kubectl (.*)/.exec(read(folder, file));
  return ok(kubectl(args.replace("THIS-FILE", file).split(" "), { cwd: folder }));
}

describe.concurrent("a backup", () => {
  test("of a drain is whole before the first delete, and its header's command restores it exactly", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install(s.shape.bare);
    await s.operatorReady();
    await s.nextSecond();
    const live = await rawObjects(s, s.resource(), "Console", [`${s.group}/finalizer`]);
    const before = await live();
    t.expect(before.awkward).toContain(String(longIntegers));

    // The kernel cuts the write short at this size, as on a full disk, and then fails it or kills the process.
    const drain = [process.execPath, join(root, "bin/finalizer-guard.cjs"), "-n", s.ns, "drain", "rel"];
    const env = { KUBECONFIG: kubeconfig, HELM_BIN: helmBinary(4) };
    const full = await run("sh", ["-c", 'ulimit -c 0; ulimit -f 100; exec "$@"', "sh", ...drain], {
      env,
      cwd: s.folder,
    });
    t.expect(full.signal ?? full.stderr).toMatch(/SIGXFSZ|cannot write the backup/);
    const backups = readdirSync(s.folder).filter((name) => name.endsWith(".yaml"));
    t.expect(full.stderr).not.toContain("git checkout");
    t.expect([await s.objects(), backups]).toEqual([["consoles/awkward", "consoles/large"], []]);

    const cwd = join(write(s.folder, { ".git": "gitdir: elsewhere", "below/.keep": "" }), "below");
    const { stdout, stderr } = await ok(s.plugin(["drain", "rel", "-o", "json"], { cwd }));
    t.expect([stderr, await s.objects()]).toEqual([t.expect.stringContaining("into the git checkout"), []]);
    await restore(cwd, JSON.parse(stdout).releases[0].backup);
    t.expect(await live()).toEqual(before);
  });

  test("of a rescue restores exactly too, which kubectl apply does not", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    const notes = await createCrd(`notes-${s.group}`, "Note");
    const finalizer = "snapshot.storage.kubernetes.io/volumesnapshot-bound-protection";
    const live = await rawObjects(s, notes, "Note", [finalizer]);
    const before = await live();
    const removeAll = () => Promise.all(Object.keys(specs).map((name) => remove(notes, s.ns, name)));
    await removeAll();
    write(s.folder, { ".git": "gitdir: elsewhere" });
    const { stderr } = await ok(s.plugin(["rescue", "--remove-finalizer", finalizer, "--yes", "--backup", "b.yaml"]));
    t.expect([stderr.includes("git checkout"), await live()]).toEqual([false, {}]);
    await restore(s.folder, "b.yaml");
    t.expect(await live()).toEqual(before);

    await removeAll();
    const applied = await kubectl(["apply", "-f", "b.yaml"], { cwd: s.folder });
    t.expect(applied.stderr).toContain("metadata.annotations: Too long");
    t.expect((await live()).awkward).toContain(String(longIntegers));
  });
});
