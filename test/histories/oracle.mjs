// Judges two plays of one history by the manual alone. It shares no code with the engine, and must not.
import { CRD, containersOf, find, isAlive, plurals, watches, withDependents } from "./state.mjs";

/**
 * @typedef {object} Play
 * @property {{ done: boolean, error?: string }[]} log one entry for each step
 * @property {import("./state.mjs").Thing[]} before the uninstall
 * @property {import("./state.mjs").Thing[]} after
 * @property {string[]} ledger the uids of the objects whose finalizer has run
 * @property {"success" | "refusal" | "stuck" | "error"} ending
 * @property {"hook" | "client"} [by]
 * @property {{ scope: string, selector?: boolean, purge?: boolean, onStrand?: string }} [settings]
 * @property {object} [report] the client's JSON: of the uninstall, or of a dry run just before the hook
 */

const names = (things) => things.map(({ name }) => name);
const isOwn = (thing) => thing.release === "main";
const isProtected = (thing) => thing.kept || (thing.release && !isOwn(thing));
const isUnselected = (thing, { selector }) => selector && !thing.selected && !isOwn(thing);
const isServed = (thing, things) => things.some((operator) => operator.watches && watches(operator, thing));
/** Not a CRD, a namespace or an operator, which only Helm deletes. */
const isDrainable = ({ kind }) => ![CRD, "Namespace", "Deployment"].includes(kind);
const deletedIn = ({ before, after }) => before.filter(({ name, deleting }) => !deleting && !isAlive(after, name));

/** The scope table of docs/what-gets-deleted.md, with the narrowings that the same page promises. */
function scopeNames(thing, { before, settings }, helmDeletes) {
  if (isProtected(thing) || !isDrainable(thing)) return false;
  if (isOwn(thing)) return true;
  if (!(thing.kind in plurals) || thing.older || isUnselected(thing, settings)) return false;
  if (thing.owners.some(({ controller }) => controller) || !isServed(thing, before)) return false;
  if (settings.scope === "cluster") return true;
  const near = thing.namespace === "home" || containersOf(thing).some((name) => helmDeletes.includes(name));
  return settings.scope === "namespace" && near;
}

function canHang(thing, things) {
  const dependents = things.filter(({ owners }) => find(owners, thing.name));
  // Kubernetes puts a finalizer of its own on every claim.
  return (
    thing.finalizer || thing.kind === "PersistentVolumeClaim" || dependents.some((other) => canHang(other, things))
  );
}

function wronglyDeleted(plain, guarded) {
  const { before, settings } = guarded;
  const helmDeletes = names(deletedIn(plain));
  const named = before.filter(
    (thing) => scopeNames(thing, guarded, helmDeletes) && (isOwn(thing) || settings.purge || canHang(thing, before)),
  );
  const allowed = withDependents(before, [...helmDeletes, ...names(named)], isProtected);
  return deletedIn(guarded).filter(({ name }) => !allowed.has(name));
}

const hanging = ({ before, after }) => after.filter(({ name, deleting }) => deleting && isAlive(before, name));

const notFinalized = ({ before, after, ledger }) =>
  before.filter(({ name, uid, finalizer }) => finalizer && !find(after, name) && !ledger.includes(uid));

/** Alive with a finalizer that has lost its last operator, although nobody asked to keep it or its controller. */
function stranded({ before, after }, settings) {
  const isKept = (thing) =>
    thing.kept ||
    isUnselected(thing, settings) ||
    thing.owners.some(({ name, controller }) => controller && find(after, name) && isKept(find(after, name)));
  return after.filter(
    (thing) =>
      thing.finalizer && !thing.deleting && !isKept(thing) && isServed(thing, before) && !isServed(thing, after),
  );
}

function strandedUnasked(guarded) {
  if (guarded.settings.onStrand === "warn") return [];
  // The hook only warns of what is older than the release, so that a failed atomic install can roll back.
  return stranded(guarded, guarded.settings).filter(({ older }) => !(older && guarded.by === "hook"));
}

function sparedByClient(plain, guarded) {
  const { before, report } = guarded;
  const deleted = deletedIn(guarded).filter(isDrainable);
  const blockers = (report?.harms ?? []).filter(({ blocks }) => blocks);
  const onlyWarns = ({ type, name }) => type === "stranded" && find(before, name)?.older;
  if (!report || !blockers.every(onlyWarns)) return deleted;
  const planned = report.objects.filter(({ verdict }) => verdict === "delete" || verdict === "await");
  const going = withDependents(before, names([...planned, ...deletedIn(plain)]));
  return deleted.filter(({ name }) => !going.has(name));
}

/** Until the uninstall the guard must make no difference. */
function differences(plain, guarded) {
  const facts = ({ log, before }) => [
    ...log.map(({ done }, index) => `step ${index + 1} ${done ? "done" : "failed"}`),
    ...before.map(({ name, deleting }) => `${name}${deleting ? " terminating" : ""}`),
  ];
  const only = (side, one, other) => one.filter((fact) => !other.includes(fact)).map((fact) => `${side}: ${fact}`);
  return [...only("plain", facts(plain), facts(guarded)), ...only("guarded", facts(guarded), facts(plain))];
}

/**
 * @param {{ plain: Play, guarded: Play }} plays
 * @returns {{ rule: string, names: string[] }[]}
 */
export function violationsOf({ plain, guarded }) {
  const diverged = differences(plain, guarded);
  if (diverged.length > 0) return [{ rule: "differs before the uninstall", names: diverged }];
  const { ending, by } = guarded;
  const gaveUp = (ending === "stuck" || ending === "error") && plain.ending === "success";
  return Object.entries({
    "wrong delete": wronglyDeleted(plain, guarded),
    "hangs after a success": ending === "success" && hanging(guarded),
    "stranded after a success": ending === "success" && strandedUnasked(guarded),
    "finalizer did not run": notFinalized(guarded),
    "refusal deleted": ending === "refusal" && deletedIn(guarded),
    "hook bolder than client": by === "hook" && sparedByClient(plain, guarded),
    "neither success nor refusal": gaveUp && [{ name: ending }],
  }).flatMap(([rule, things]) => (things.length > 0 ? { rule, names: names(things) } : []));
}

/** The worst that plain Helm did, which says what a refusal was good for. */
export function plainOutcome({ plain, guarded }) {
  if (plain.ending !== "success") return "failed";
  if (hanging(plain).length > 0) return "hung";
  const deleted = deletedIn(plain);
  const ours = deleted.filter((thing) => (isOwn(thing) && !thing.kept) || scopeNames(thing, guarded, names(deleted)));
  const expected = withDependents(plain.before, names(ours), isProtected);
  if (deleted.some(({ name }) => !expected.has(name))) return "destroyed";
  return stranded(plain, guarded.settings).length > 0 ? "stranded" : "clean";
}
