import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { chartFiles, groupOf, injectedScope } from "./chart.mjs";

const cli = fileURLToPath(new URL("../../bin/finalizer-guard.cjs", import.meta.url));
const placeholder = "historyid";

function write(folder, files) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

/** Helm, the plugin and the charts, for all plays of a run. */
export class Programs {
  #folder = mkdtempSync(join(tmpdir(), "fg-histories-"));
  #injected = new Map();

  #run(major, program, args, input = "") {
    const env = {
      PATH: process.env.PATH,
      HOME: this.#folder,
      HELM_BIN: process.env[`HELM${major}`],
      KUBECONFIG: process.env.FINALIZER_GUARD_TEST_KUBECONFIG,
      // Kinds come and go all the time, so discovery is not cached.
      KUBECACHEDIR: devNull,
      // Helm spends much of its short life collecting garbage.
      GOGC: "400",
    };
    return execa(program, args, { env, extendEnv: false, cwd: this.#folder, input, all: true, reject: false });
  }

  helm(major, args, input) {
    return this.#run(major, process.env[`HELM${major}`], args, input);
  }

  plugin(major, args) {
    return this.#run(major, process.execPath, [cli, ...args]);
  }

  async #inject(variant) {
    const folder = write(join(this.#folder, placeholder, variant), chartFiles(variant, placeholder));
    const kinds =
      variant === "bare" ? ["vats", "taps"].map((plural) => `--kind=${plural}.${groupOf(placeholder)}`) : [];
    const result = await this.plugin(4, ["inject", folder, "--scope", injectedScope, ...kinds]);
    if (result.failed) throw new Error(`inject failed on the ${variant} chart:\n${result.all}`);
    return readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(folder, path), readFileSync(path, "utf8")]);
  }

  /** A play's copy of a chart. Each variant is injected once, and the play's id put into the result. */
  async chart(variant, id, guarded) {
    const folder = join(this.#folder, id, `${variant}${guarded ? "-guarded" : ""}`);
    if (existsSync(folder)) return folder;
    if (!guarded) return write(folder, chartFiles(variant, id));
    if (!this.#injected.has(variant)) this.#injected.set(variant, this.#inject(variant));
    const files = await this.#injected.get(variant);
    return write(folder, Object.fromEntries(files.map(([file, text]) => [file, text.replaceAll(placeholder, id)])));
  }

  /** Removes one play's files, or all. */
  remove(id = "") {
    rmSync(join(this.#folder, id), { recursive: true, force: true });
  }
}
