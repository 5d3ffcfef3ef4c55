import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { afterAll } from "vitest";
import { parseManifests } from "../../src/helm/parse-manifests.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const helms = [3, 4];

// With a space and an accent, as people's folders have.
const scratchRoot = mkdtempSync(join(tmpdir(), "fg tést-"));
afterAll(() => rmSync(scratchRoot, { recursive: true, force: true }));
export const scratch = () => mkdtempSync(join(scratchRoot, "s"));

export function helmHome() {
  const home = scratch();
  return {
    HELM_DATA_HOME: home,
    HELM_PLUGINS: join(home, "plugins"),
    HELM_CACHE_HOME: join(home, "cache"),
    HELM_CONFIG_HOME: join(home, "config"),
  };
}

const home = helmHome();
mkdirSync(home.HELM_PLUGINS);
symlinkSync(root, join(home.HELM_PLUGINS, "finalizer-guard"));

export function helmBinary(major) {
  const binary = process.env[`HELM${major}`];
  if (!binary) throw new Error("Run the tests with `npm test`, which provides both Helms.");
  return binary;
}

/** Runs a program with none of the ambient Helm or cluster settings. */
export function run(program, args, { env = {}, ...options } = {}) {
  const ambient = Object.entries(process.env).filter(
    ([name]) => !/^(HELM_|KUBE|GITHUB_|(https?|all|no)_proxy$)/i.test(name),
  );
  // With a shared discovery cache, one test's older list of kinds could replace another's newer one.
  const kube = { KUBECONFIG: join(scratchRoot, "no-kubeconfig"), KUBECACHEDIR: scratch() };
  const clean = { ...Object.fromEntries(ambient), ...home, ...kube, ...env };
  return execa(program, args, {
    reject: false,
    all: true,
    extendEnv: false,
    env: clean,
    ...("input" in options ? {} : { stdin: "ignore" }),
    ...options,
  });
}

/** Helm may look for a chart's kinds a moment before discovery lists them. It has then installed only the CRDs. */
export async function helm(major, args, options) {
  for (let attempt = 1; ; attempt++) {
    const result = await run(helmBinary(major), args, options);
    if (attempt === 3 || !args.includes("install") || !result.stderr?.includes("ensure CRDs are installed first"))
      return result;
  }
}

export const plugin = (args, { major = 4, ...options } = {}) => helm(major, ["finalizer-guard", ...args], options);

export async function ok(running) {
  const result = await running;
  if (result.exitCode !== 0) throw new Error(`${result.command} exited with ${result.exitCode}:\n${result.all}`);
  return result;
}

export function write(folder, files) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

export const read = (folder, file) => readFileSync(join(folder, file), "utf8");
export const edit = (folder, file, change) => write(folder, { [file]: change(read(folder, file)) });

/** Every file below a folder, byte for byte. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "latin1")]));
}

/** A copy of an example. Another `name` gives it a chart name and an API group of its own. */
export function example(which, name = which, folder = join(scratch(), name)) {
  cpSync(join(root, "examples", which), folder, { recursive: true });
  for (const file of Object.keys(snapshot(folder))) edit(folder, file, (text) => text.replaceAll(which, name));
  return folder;
}

/** Moves a chart's CRDs into its templates, so that Helm deletes them with the release. */
export function templateCrds(folder, annotations = "") {
  for (const name of readdirSync(join(folder, "crds"))) {
    write(folder, {
      [`templates/crd-${name}`]: read(folder, `crds/${name}`).replace("metadata:\n", `metadata:\n${annotations}`),
    });
  }
  rmSync(join(folder, "crds"), { recursive: true });
  return folder;
}

export async function rendered(folder, args = [], { major = 4, release = "rel" } = {}) {
  return parseManifests((await ok(helm(major, ["template", release, folder, "-n", "ns", ...args]))).stdout);
}

/** A git repository that holds this checkout as it is now, without what is built or installed. */
export async function repositoryCopy() {
  const folder = scratch();
  const input = (await ok(run("git", ["ls-files", "-co", "--exclude-standard"], { cwd: root }))).stdout;
  await ok(run("sh", ["-c", 'tar -cf - -T - | tar -xf - -C "$0"', folder], { cwd: root, input }));
  const git = (...args) =>
    ok(run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: folder }));
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "First"],
  ])
    await git(...args);
  return { folder, git };
}

/** Writes NAME.key and NAME.crt into a folder. Without further flags the certificate signs itself. */
export function certificate(cwd, name, subject, ...flags) {
  const request = `req -x509 -newkey rsa:2048 -nodes -keyout ${name}.key -out ${name}.crt -subj ${subject}`;
  return ok(run("openssl", [...request.split(" "), ...flags], { cwd }));
}
