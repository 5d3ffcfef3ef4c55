import { setTimeout as sleep } from "node:timers/promises";
import { send } from "./api.mjs";
import { crdsOf, injectedScope, keepPolicy, manifestOf, selector } from "./chart.mjs";
import { Stage } from "./stage.mjs";
import { containersOf, find, isAlive } from "./state.mjs";

/** Leaves the garbage collector time to learn of a new kind, also on a busy machine. */
const timeoutSeconds = 150;
const endings = { 0: "success", 2: "refusal", 3: "stuck" };

/** One play of a history, with the guard or with plain Helm. Each step gives whether it took effect. */
class Play {
  stage = new Stage();
  things = [];
  /** The revisions of `main` that were deployed. */
  deployed = [];

  constructor(programs, history, guarded) {
    Object.assign(this, { programs, history, guarded, id: this.stage.id });
  }

  helm(args, { namespace = "home", input } = {}) {
    return this.programs.helm(this.history.major, [...args, "-n", `${this.id}-${namespace}`], input);
  }

  async deploy(command, { release = "main", namespace, chart, set, guard, add = [], drop = [], take, fail }, from) {
    const replaced = [...drop, ...add.map(({ name }) => name)];
    const revision = {
      chart: chart ?? from.chart,
      set: { ...from?.set, ...set },
      guard: { ...from?.guard, ...guard },
      objects: [
        // Helm would delete a post-upgrade hook's object and make it again, racing with its finalizer.
        ...(from?.objects ?? []).filter(({ name, hook }) => hook !== "post-upgrade" && !replaced.includes(name)),
        ...add.map((object) => ({ ...object, hook: object.hook && `post-${command}` })),
      ],
    };
    for (const { name, hook } of add) if (hook) this.stage.hookObjects.set(name, release);
    const injected = this.guarded && this.history.injected && release === "main";
    const finalizerGuard = { ...revision.guard, selector: revision.guard.selector ? selector : {}, timeoutSeconds };
    const objects = revision.objects.map((object) => manifestOf(this.id, object));
    const input = JSON.stringify({ ...revision.set, objects, fail, ...(injected && { finalizerGuard }) });
    const folder = await this.programs.chart(revision.chart, this.id, injected);
    const args = [command, release, folder, "-f-", "--disable-openapi-validation", `--take-ownership=${Boolean(take)}`];
    const hasKinds = (command === "install" && chart === "folder") || isAlive(this.things, "vats");
    let result = await this.helm(args, { namespace, input });
    // Helm may look for a kind a moment before discovery lists it. It has then made no revision.
    for (let left = 10; hasKinds && left > 0 && result.stderr.includes("ensure CRDs are installed first"); left--) {
      await sleep(500);
      result = await this.helm(args, { namespace, input });
    }
    return release === "main" ? this.remember(result, revision) : result;
  }

  async remember(result, revision) {
    if (!result.failed) this.deployed.push({ ...revision, number: (await this.stage.record()).version });
    return result;
  }

  operator() {
    return this.things.find(({ kind, release }) => kind === "Deployment" && release === "main");
  }

  steps = {
    "apply-crds": async () => {
      for (const crd of crdsOf(this.id)) await this.stage.create(crd);
      return true;
    },
    install: async (step) => {
      if (step.release === "main" && this.things.some(({ namespace }) => namespace)) {
        for (const { uid } of this.things) this.stage.older.add(uid);
        // Creation times have a resolution of one second.
        await sleep(1010 - (Date.now() % 1000));
      }
      const name = step.inherit ? this.operator()?.name : step.set?.name;
      return this.deploy("install", { ...step, set: { ...step.set, name } });
    },
    upgrade: (step) => this.deployed.length > 0 && this.deploy("upgrade", step, this.deployed.at(-1)),
    rollback: async ({ back }) => {
      const target = this.deployed.at(-1 - back);
      return Boolean(target) && this.remember(await this.helm(["rollback", "main", `${target.number}`]), target);
    },
    make: async ({ object, owners = [] }) => {
      const things = await this.stage.look();
      const found = owners.map(({ name }) => (name === "operator" ? this.operator() : find(things, name)));
      const placed = containersOf(object).every((name) => isAlive(things, name));
      if (found.some((owner) => !owner || owner.deleting) || !placed) return false;
      const manifest = manifestOf(this.id, object);
      manifest.metadata.ownerReferences = await Promise.all(
        found.map((owner, index) => this.stage.ownerReference(owner, owners[index].controller)),
      );
      return Boolean(await this.stage.create(manifest));
    },
    keep: async ({ names }) => {
      const targets = (await this.stage.look()).filter(({ name }) => names.includes(name));
      for (const { path } of targets) await send("PATCH", path, { metadata: { annotations: keepPolicy } });
      return targets.length > 0;
    },
  };

  async client(...args) {
    const { scope, purge } = this.history.flags;
    const flags = scope ? ["--scope", scope, "--timeout", `${timeoutSeconds}s`, ...(purge ? ["--purge"] : [])] : [];
    const all = [...args, "main", "-n", `${this.id}-home`, "-o", "json", ...flags];
    const { exitCode, stdout, stderr } = await this.programs.plugin(this.history.major, all);
    // With the play's id left out, objects are named as in a state.
    const json = stdout.replaceAll(`.${this.stage.group}`, "").replaceAll(`${this.id}-`, "");
    const report = json.startsWith("{") ? JSON.parse(json).releases?.[0] : undefined;
    return { ending: endings[exitCode] ?? "error", report, output: stderr };
  }

  async helmUninstall() {
    const { failed, all } = await this.helm(["uninstall", "main", `--timeout=${timeoutSeconds + 30}s`]);
    const ending = failed ? (endings[await this.stage.hookExitCode()] ?? "error") : "success";
    return { ending, output: all.replaceAll("\\n", "\n") };
  }

  async uninstall() {
    if (!this.guarded) return this.helmUninstall();
    const values = (await this.stage.record())?.config?.finalizerGuard ?? {};
    const settings = {
      scope: values.scope ?? injectedScope,
      purge: values.purge,
      selector: Boolean(values.selector?.matchLabels),
      onStrand: values.onStrand,
      ...this.history.flags,
    };
    if (this.history.by === "client" || values.enabled === false)
      return { by: "client", settings, ...(await this.client("uninstall", "--yes")) };
    const { report } = await this.client("drain", "--dry-run");
    return { by: "hook", settings, report, ...(await this.helmUninstall()) };
  }

  async run() {
    const { steps } = this.history;
    await this.stage.open("home");
    if (JSON.stringify(steps).includes('"away"')) await this.stage.open("away");
    const byHand = (step) => step?.do === "make" || step?.do === "keep";
    const log = [];
    for (const [index, step] of steps.entries()) {
      const result = await this.steps[step.do](step);
      log.push({ done: result === true || result.failed === false, error: result.failed ? result.stderr : undefined });
      if (!byHand(step) || !byHand(steps[index + 1])) this.things = await this.stage.settle();
    }
    const uninstall = await this.uninstall();
    return {
      log,
      before: this.things,
      ...uninstall,
      after: await this.stage.settle(),
      ledger: await this.stage.ledger(),
    };
  }
}

async function play(programs, history, guarded) {
  const play = new Play(programs, history, guarded);
  try {
    return await play.run();
  } finally {
    await play.stage.clear();
    programs.remove(play.id);
  }
}

/** Plays a history with plain Helm and with the guard, side by side. */
export async function playTwice(programs, history) {
  const plays = await Promise.allSettled([false, true].map((guarded) => play(programs, history, guarded)));
  const [plain, guarded] = plays.map(({ status, value, reason }) => {
    if (status === "rejected") throw reason;
    return value;
  });
  return { plain, guarded };
}
