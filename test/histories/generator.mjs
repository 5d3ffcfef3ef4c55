/**
 * A history is plain JSON: `{ seed, major, by, injected, flags, steps }`. Its steps say what changes, not what results,
 * so any of them can be left out. The release that is uninstalled in the end is `main`, in the namespace `home`.
 */

/** Mulberry32. */
function diceOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const pick = (items) => items[Math.floor(next() * items.length)];
  return {
    pick,
    chance: (probability) => next() < probability,
    weighted: (weights) => pick(Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name))),
  };
}

class Author {
  steps = [];
  /** What the steps so far have probably left. A step that names something that is gone is skipped when played. */
  objects = [];
  revisions = [];
  releases = new Set();
  names = 0;

  constructor(seed) {
    this.dice = diceOf(seed);
    this.watch = this.dice.weighted({ cluster: 3, namespace: 1 });
    this.makesNamespace = this.dice.chance(0.12);
  }

  get current() {
    return this.revisions.at(-1);
  }

  object(from, overrides) {
    const { chance, weighted } = this.dice;
    const kind = overrides?.kind ?? weighted({ Vat: 8, Tap: 3, ConfigMap: 1 });
    const object = {
      kind,
      name: `${kind === "PersistentVolumeClaim" ? "claim" : kind.toLowerCase()}-${++this.names}`,
      namespace: weighted({ home: 8, away: 2, made: this.makesNamespace && from === "hand" ? 5 : 0 }),
      ...(chance(0.12) && { keep: true }),
      ...(chance(0.6) && { selected: true }),
      ...(kind === "ConfigMap" && chance(0.5) && { carrier: true }),
      ...overrides,
    };
    this.objects.push({ ...object, from });
    return object;
  }

  chartObjects(from, overrides) {
    return Array.from({ length: this.dice.pick([1, 1, 2]) }, () =>
      this.dice.chance(0.2)
        ? this.object("hook", { ...overrides, kind: "Vat", hook: true })
        : this.object(from, overrides),
    );
  }

  guardValues() {
    const { chance, weighted } = this.dice;
    return {
      ...(chance(0.6) && { scope: weighted({ release: 2, namespace: 1, cluster: 3 }) }),
      ...(chance(0.25) && { selector: chance(0.85) }),
      ...(chance(0.25) && { purge: chance(0.85) }),
      ...(chance(0.15) && { enabled: chance(0.2) }),
      ...(chance(0.25) && { onStrand: "warn" }),
    };
  }

  begin() {
    const { chance, weighted } = this.dice;
    const past = weighted({ nothing: 9, crds: 6, olderObjects: 3, olderOperator: 2 });
    // Where the CRDs go with the release most histories end in a refusal, which tries less than a drain does.
    const chart = weighted({ folder: 5, templated: 4, bare: past === "nothing" ? 0 : 1 });
    const set = { watch: this.watch, ...(this.makesNamespace && { makesNamespace: true }) };
    if (past !== "nothing") this.steps.push({ do: "apply-crds" });
    if (past === "olderOperator") {
      set.name = "inherited";
      this.steps.push({ do: "install", release: "former", chart: "bare", set: { watch: this.watch, name: set.name } });
    }
    if (past.startsWith("older")) this.make();
    if (chart === "templated" && chance(0.4)) set.keepCrds = true;
    // Helm cannot install an object together with its templated CRD.
    const add = (chart !== "templated" || past !== "nothing") && chance(0.8) ? this.chartObjects("main") : [];
    const guard = this.guardValues();
    this.steps.push({ do: "install", release: "main", chart, set, guard, add, take: past !== "nothing" });
    this.revisions.push({ chart, keepCrds: set.keepCrds });
  }

  make() {
    this.steps.push({ do: "make", object: this.object("hand") });
  }

  makeOwned() {
    const { chance, pick, weighted } = this.dice;
    const candidates = this.objects.filter(({ kind }) => kind !== "PersistentVolumeClaim");
    if (candidates.length === 0) return this.make();
    const special = { operator: { name: "operator", namespace: "home" }, crd: { name: "taps", namespace: "home" } };
    const owner = special[weighted({ object: 12, operator: 2, crd: 1 })] ?? pick(candidates);
    const second = pick(candidates.filter((other) => other !== owner && other.namespace === owner.namespace));
    const owners = [{ name: owner.name, controller: chance(0.5) }];
    if (second && chance(0.15)) owners.push({ name: second.name, controller: false });
    const kind = weighted({ Vat: 3, Tap: 1, ConfigMap: 3, PersistentVolumeClaim: 2 });
    const object = this.object("hand", { kind, namespace: owner.namespace, ...(chance(0.15) && { keep: true }) });
    this.steps.push({ do: "make", object, owners });
  }

  keepByHand() {
    const target = this.dice.chance(0.4) ? undefined : this.dice.pick(this.objects);
    this.steps.push({ do: "keep", names: target ? [target.name] : ["vats", "taps"] });
  }

  /** An upgrade deletes the CRDs that leave the templates, so they are first marked to keep, as people do. */
  crdChange() {
    const { chance, pick } = this.dice;
    if (this.current.chart !== "templated")
      return { chart: "templated", set: { crds: true, keepCrds: chance(0.5) }, take: true };
    if (chance(0.4)) return { set: { keepCrds: !this.current.keepCrds } };
    if (!this.current.keepCrds) {
      if (chance(0.5)) this.steps.push({ do: "keep", names: ["vats", "taps"] });
      else this.upgrade({ set: { keepCrds: true } });
    }
    return pick([{ chart: "folder" }, { chart: "bare" }, { set: { crds: false } }]);
  }

  change() {
    const { pick, weighted } = this.dice;
    const one = (...sources) =>
      pick(this.objects.filter(({ from, namespace }) => sources.includes(from) && namespace !== "made"));
    const [own, theirs] = [one("main"), one("hand", "tenant")];
    return {
      crds: () => this.crdChange(),
      name: () => ({ set: { name: `renamed-${++this.names}` } }),
      values: () => ({ guard: this.guardValues() }),
      add: () => ({ add: this.chartObjects("main") }),
      drop: () => ({ drop: [own.name] }),
      adopt: () => ({ add: [{ ...theirs, from: undefined }], take: true }),
    }[weighted({ crds: 5, name: 2, values: 3, add: 4, drop: own ? 2 : 0, adopt: theirs ? 2 : 0 })]();
  }

  upgrade(change = this.change()) {
    this.steps.push({ do: "upgrade", ...change });
    if (change.fail) return;
    this.revisions.push({ ...this.current, ...change.set, chart: change.chart ?? this.current.chart });
  }

  failedUpgrade() {
    this.upgrade({ ...this.change(), fail: this.dice.pick(["pre-upgrade", "apply", "post-upgrade"]) });
    if (this.dice.chance(0.35)) this.rollback(0);
  }

  /** `back` counts the revisions that were deployed: 0 is the last of them. */
  rollback(back = 1) {
    if (back >= this.revisions.length) this.upgrade();
    const target = this.revisions.at(-1 - back);
    const losesCrds = this.current.chart === "templated" && target.chart !== "templated" && !this.current.keepCrds;
    if (losesCrds && this.dice.chance(0.85)) this.steps.push({ do: "keep", names: ["vats", "taps"] });
    this.steps.push({ do: "rollback", back });
    this.revisions.push(target);
  }

  install(release, step) {
    if (this.releases.has(release)) return this.make();
    this.releases.add(release);
    this.steps.push({ do: "install", release, ...step() });
  }

  tenant() {
    const namespace = this.dice.weighted({ home: 2, away: 1 });
    this.install("tenant", () => ({ chart: "objects", namespace, add: this.chartObjects("tenant", { namespace }) }));
  }

  secondInstall() {
    const { chance, weighted } = this.dice;
    this.install("second", () => ({
      chart: "bare",
      namespace: "away",
      set: { watch: weighted({ namespace: 3, cluster: 2 }), ...(chance(0.2) && { replicas: 0 }) },
      add: chance(0.5) ? this.chartObjects("second", { namespace: "away" }) : [],
    }));
  }

  takeover() {
    const own = this.dice.pick(this.objects.filter(({ from }) => from === "main"));
    const taken = {
      crds: { chart: "objects", set: { crds: true } },
      object: { chart: "objects", add: [{ ...own, from: undefined }] },
      operator: { chart: "bare", set: { watch: this.watch }, inherit: true },
    }[this.dice.weighted({ crds: 2, object: own ? 2 : 0, operator: 1 })];
    this.install("heir", () => ({ ...taken, take: true }));
  }
}

const odds = {
  make: 9,
  makeOwned: 7,
  upgrade: 7,
  failedUpgrade: 3,
  rollback: 2,
  keepByHand: 2,
  tenant: 2,
  secondInstall: 2,
  takeover: 2,
};

export function historyOf(seed) {
  const author = new Author(seed);
  const { chance, pick, weighted } = author.dice;
  author.begin();
  for (let left = pick([2, 3, 4, 5, 6]); left > 0; left--) author[weighted(odds)]();
  // Any four seeds in a row have each Helm with each way to uninstall.
  const by = seed % 4 < 2 ? "hook" : "client";
  const injected = by === "hook" || chance(0.75);
  const flags = injected ? {} : { scope: pick(["release", "namespace", "cluster"]), purge: chance(0.25) };
  return JSON.parse(JSON.stringify({ seed, major: 3 + (seed % 2), by, injected, flags, steps: author.steps }));
}
