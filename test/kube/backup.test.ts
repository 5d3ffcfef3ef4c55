import fs from "node:fs";
import { join } from "node:path";
import { loadAll } from "js-yaml";
import { afterEach, expect, test, vi } from "vitest";
import { withEntries } from "../../src/kube/backup/format.ts";
import { Backup } from "../../src/kube/backup.ts";
import { released } from "../support/released.ts";
import { ok, read, run, scratch, snapshot, write } from "../support/tools.ts";

const thing = (name, spec = {}, metadata = {}) => ({
  apiVersion: "example.com/v1",
  kind: "Thing",
  metadata: { name, namespace: "ns", uid: name, ...metadata },
  spec,
});
const format1 = read(released, "backup.yaml");

function place(text?: string) {
  const folder = write(scratch(), text === undefined ? {} : { "b.yaml": text });
  const file = join(folder, "b.yaml");
  const objects = () => loadAll(read(folder, "b.yaml")).filter(Boolean);
  return {
    folder,
    file,
    objects,
    text: () => read(folder, "b.yaml"),
    names: () => objects().map(({ metadata }) => metadata.name),
    add: (...more) => new Backup(file).add(more),
  };
}

afterEach(() => vi.restoreAllMocks());

test("a backup into a pipe is refused, where reading it would never end, and its mode stays", async () => {
  const pipe = join(scratch(), "pipe");
  await ok(run("mkfifo", ["-m", "666", pipe]));
  expect(() => new Backup(pipe).add([thing("a")])).toThrow("it is not a regular file");
  expect(fs.statSync(pipe).mode & 0o777).toBe(0o666);
});

test("a second run adds to it, through a link too, and only its owner may read it", () => {
  const { folder, file, add, names } = place("");
  add(thing("a"));
  fs.symlinkSync(file, join(folder, "link"));
  new Backup(join(folder, "link")).add([thing("a"), thing("b")]);
  expect([names(), fs.statSync(file).mode & 0o777]).toEqual([["a", "b"], 0o600]);
  expect(fs.readdirSync(folder)).toEqual(["b.yaml", "link"]);
});

test("the last copy of an object is restored, and the earlier ones can still be read", () => {
  const { file, add, objects, text } = place();
  add(thing("a", { copy: 1 }), thing("a", { copy: 0 }, { namespace: "other", uid: "other" }));
  const backup = new Backup(file);
  backup.add([{ ...thing("a", { copy: 2 }, { resourceVersion: "2" }), apiVersion: "example.com/v2" }], () => "a note");
  backup.add([thing("a", { copy: 3 }, { resourceVersion: "3" })]);
  expect([objects().map(({ spec }) => spec.copy), backup.saved]).toEqual([[0, 3], 1]);
  expect(text()).toMatch(/# +copy: 1[\s\S]*# +copy: 2/);
});

test("a backup that is cut at any byte is not added to, although most cuts leave valid YAML", () => {
  const whole = withEntries(withEntries("", [{ object: thing("a", { x: 12 }) }]), [{ object: thing("b") }]);
  const more = [{ object: thing("c") }];
  expect(loadAll(whole.slice(0, whole.indexOf("2\n---")))).toMatchObject([{ spec: { x: 1 } }]);
  for (let length = 1; length < whole.length; length++)
    expect(() => withEntries(whole.slice(0, length), more), String(length)).toThrow(
      /cut short|not a finalizer-guard backup/,
    );
  expect(() => withEntries(whole.replace("x: 12", "x: 13"), more)).toThrow("was changed");
});

test("the released format is added to, and stays what it was", () => {
  const { add, text, names } = place(format1);
  add(thing("a", { list: [null] }));
  add(thing("b"));
  expect([text().startsWith(format1), names().slice(-3)]).toEqual([true, ["earlier", "a", "b"]]);
});

test.for([
  ["format 1, cut within a line", format1.slice(0, -3), {}, "cut short"],
  ["format 1, cut before a name", format1.slice(0, format1.indexOf("  name: earlier")), {}, "cut short"],
  ["format 1, and a large object", format1, { text: "x".repeat(300_000) }, "would not restore Thing ns/a"],
  ["format 1, and an object that Go's JSON makes large", format1, { text: "<".repeat(50_000) }, "would not restore"],
  ["format 1, and a null", format1, { field: null }, "would not restore"],
  ["a later format", format1.replace("format 1", "format 10"), {}, "format 10, which this version does not know"],
  ["another file", "notes\n", {}, "is not a finalizer-guard backup"],
])("%s: it is refused and left as it is", ([, earlier, spec, cause]) => {
  const { folder, add } = place(earlier);
  const before = snapshot(folder);
  expect(() => add(thing("a", spec))).toThrow(cause);
  expect(snapshot(folder)).toEqual(before);
});

test.for([{ kind: undefined }, { kind: "PartialObjectMetadata" }])("a part of an object is no backup: %o", (part) => {
  expect(() => place().add({ ...thing("a"), ...part })).toThrow("only a part of a was read");
});

test.for(["writeFileSync", "fsyncSync", "renameSync"])("a full disk at %s leaves the earlier backup whole", (call) => {
  const { folder, file, add, names } = place();
  add(thing("a"));
  const before = snapshot(folder);
  const backup = new Backup(file);
  vi.spyOn(fs, call).mockImplementationOnce(() => {
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  });
  expect(() => backup.add([thing("b")])).toThrow("no space left");
  expect([snapshot(folder), backup.saved]).toEqual([before, 0]);
  backup.add([thing("b")]);
  expect(names()).toEqual(["a", "b"]);
});

test("the text is synced before it gets its name, and the folder after that", () => {
  const { file, add } = place();
  const synced = [];
  vi.spyOn(fs, "fsyncSync").mockImplementation((descriptor) => {
    synced.push([fs.fstatSync(descriptor).isDirectory() ? "folder" : "file", fs.existsSync(file)]);
  });
  add(thing("a"));
  expect(synced).toEqual([
    ["file", false],
    ["folder", true],
  ]);
});

test("of two runs that write at once, neither loses its objects; and a killed run's draft goes", () => {
  const { folder, add, names } = place();
  write(folder, { ".b.yaml.draft-0": "half" });
  vi.spyOn(fs, "fsyncSync").mockImplementationOnce(() => add(thing("meanwhile")));
  add(thing("a"));
  expect([names(), fs.readdirSync(folder)]).toEqual([["meanwhile", "a"], ["b.yaml"]]);
});

test("a backup that goes in mid-run stops the run", () => {
  const backup = new Backup(place().file);
  backup.add([thing("a")]);
  fs.rmSync(backup.file);
  expect(() => backup.add([thing("b")])).toThrow("no longer in the file");
});
