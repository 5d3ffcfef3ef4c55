import { describe, expect, test } from "vitest";
import { plainOutcome, violationsOf } from "./oracle.mjs";
import { summarize } from "./report.mjs";

const thing = (kind, name, facts) => ({ kind, name, uid: name, namespace: "home", owners: [], ...facts });
const vat = (name, facts?) => thing("Vat", name, { finalizer: true, ...facts });
const operator = thing("Deployment", "operator", { release: "main", watches: "cluster" });
const own = vat("own", { release: "main" });
const ownedBy = (...names) => ({ owners: names.map((name) => ({ name })) });

/** An uninstall that removes the operator and `own`, and those in `gone`, and leaves those in `hung` terminating. */
function play(before, { gone = [], hung = [], ending = "success", ...rest } = {}) {
  const removed = ending === "success" ? ["operator", "own", ...gone] : gone;
  const after = before
    .filter(({ name }) => hung.includes(name) || !removed.includes(name))
    .map((thing) => ({ ...thing, deleting: hung.includes(thing.name) }));
  return { log: [{ done: true }], before, after, ending, ledger: removed, by: "client", ...rest };
}

function plays(things, { settings = {}, ...guarded } = {}, plain = {}) {
  const before = [operator, own, ...things];
  return {
    plain: play(before, plain),
    guarded: play(before, { ...guarded, settings: { scope: "namespace", ...settings } }),
  };
}

const judge = (...args) => violationsOf(plays(...args)).map(({ rule, names }) => `${rule}: ${names}`);

describe("what survives plain Helm survives the guard", () => {
  test.for([
    ["kept", vat("x", { kept: true })],
    ["kept, and the release's", vat("x", { kept: true, release: "main" })],
    ["another release's", vat("x", { release: "tenant" })],
    ["older than the release", vat("x", { older: true })],
    ["in another namespace", vat("x", { namespace: "away" })],
    ["hand-made, in the scope release", vat("x"), { scope: "release" }],
    ["outside the selector", vat("x"), { selector: true }],
    ["without a finalizer", thing("Tap", "x")],
    ["of a built-in kind", thing("ConfigMap", "x", { finalizer: true }), { scope: "cluster", purge: true }],
    ["a CRD", thing("CustomResourceDefinition", "x", { release: "main" })],
  ])("%s", ([, object, settings]) => {
    expect(judge([object], { gone: ["x"], settings })).toEqual(["wrong delete: x"]);
  });

  test.for([
    ["left by a failed upgrade", vat("x", { release: "main" }), { scope: "release", selector: true }],
    ["in the namespace", vat("x")],
    ["in the cluster", vat("x", { namespace: "away" }), { scope: "cluster" }],
    ["selected", vat("x", { selected: true }), { selector: true }],
    ["purged", thing("Tap", "x"), { purge: true }],
  ])("unless the scope names it: %s", ([, object, settings]) => {
    expect(judge([object], { gone: ["x"], settings })).toEqual([]);
  });

  test("what a named object owns goes with it, unless it is kept, another release's or has another owner", () => {
    const things = [
      vat("owner"),
      thing("ConfigMap", "stays"),
      thing("ConfigMap", "child", ownedBy("owner")),
      thing("ConfigMap", "grandchild", ownedBy("child", "own")),
      thing("PersistentVolumeClaim", "kept", { ...ownedBy("child"), kept: true }),
      thing("ConfigMap", "theirs", { ...ownedBy("owner"), release: "tenant" }),
      thing("ConfigMap", "shared", ownedBy("owner", "stays")),
    ];
    const gone = ["owner", "child", "grandchild", "kept", "theirs", "shared"];
    expect(judge(things, { gone })).toEqual(["wrong delete: kept,theirs,shared"]);
  });
});

describe("after a success", () => {
  test("nothing is terminating", () => {
    expect(judge([], { hung: ["own"] })).toEqual(["hangs after a success: own"]);
  });

  test("every finalizer is in the ledger", () => {
    expect(judge([], { ledger: [] })).toEqual(["finalizer did not run: own"]);
  });

  test("no finalizer has lost its operator", () => {
    expect(judge([vat("x")])).toEqual(["stranded after a success: x"]);
    expect(judge([vat("x", { older: true })])).toEqual(["stranded after a success: x"]);
  });

  test("but for what was asked to stay, or has a second install", () => {
    const part = vat("part", { owners: [{ name: "x", controller: true }] });
    expect(judge([vat("x", { kept: true }), part])).toEqual([]);
    expect(judge([vat("x")], { settings: { selector: true } })).toEqual([]);
    expect(judge([vat("x")], { settings: { onStrand: "warn" } })).toEqual([]);
    expect(judge([vat("x"), thing("Deployment", "second", { release: "second", watches: "home" })])).toEqual([]);
  });
});

test("a refusal deletes nothing", () => {
  expect(judge([], { ending: "refusal" })).toEqual([]);
  expect(judge([], { ending: "refusal", hung: ["own"] })).toEqual(["refusal deleted: own"]);
});

describe("the hook deletes nothing that the client would spare", () => {
  const byHook = (verdict, harms = []) => ({ by: "hook", report: { objects: [{ name: "x", verdict }], harms } });

  test("by its verdicts", () => {
    expect(judge([vat("x")], { gone: ["x"], ...byHook("delete") })).toEqual([]);
    expect(judge([vat("x")], { gone: ["x"], ...byHook("not-ours") })).toEqual(["hook bolder than client: x"]);
  });

  test("or by a refusal, unless that is for stranding an older object", () => {
    const blocked = (type) => byHook("not-ours", [{ name: "x", type, blocks: true }]);
    expect(judge([vat("x", { older: true })], blocked("destroyed"))).toEqual(["hook bolder than client: own"]);
    expect(judge([vat("x", { older: true })], blocked("stranded"))).toEqual([]);
  });
});

test("the guard may fail only where plain Helm does", () => {
  expect(judge([], { ending: "stuck" })).toEqual(["neither success nor refusal: stuck"]);
  expect(judge([], { ending: "error" }, { ending: "error" })).toEqual([]);
});

test("until the uninstall both plays are the same", () => {
  expect(judge([], { log: [{ done: false }], before: [operator] })).toEqual([
    "differs before the uninstall: plain: step 1 done,plain: own,guarded: step 1 failed",
  ]);
});

test.for([
  ["clean", [vat("x", { kept: true })], {}],
  ["stranded", [vat("x")], {}],
  ["destroyed", [thing("Tap", "x", { release: "tenant" })], { gone: ["x"] }],
  ["hung", [], { hung: ["own"] }],
  ["failed", [], { ending: "error" }],
])("tells that plain Helm ended as %s", ([outcome, things, plain]) => {
  expect(plainOutcome(plays(things, { ending: "refusal" }, plain))).toBe(outcome);
});

test("the summary groups needless refusals by their cause", () => {
  const results = [1, 2].map((seed) => {
    const harms = [{ type: "destroyed", reason: `its owner vat-${seed} goes`, blocks: true }];
    return { history: { seed }, plays: plays([], { ending: "refusal", report: { harms } }), violations: [] };
  });
  expect(summarize(results)).toContain("ended clean: 2\n    2 destroyed: its owner vat-N goes (seeds 1, 2)");
});
