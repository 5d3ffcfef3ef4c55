import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import { Failure, messageOf } from "../../../failure.ts";
import type { Edit } from "./edits.ts";

/** All or nothing: every text is written beside its file first, and a failure undoes the renames made so far. */
export function applyEdits(folder: string, edits: Edit[]): void {
  const root = realpathSync(folder);
  const steps = edits.map((edit) => ({ ...edit, path: writablePath(root, edit.file) }));
  const draftOf = (path: string): string => `${path}.finalizer-guard-${process.pid}`;
  const done: typeof steps = [];
  try {
    for (const { path, before, after } of steps) {
      if (after === undefined) continue;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draftOf(path), after, { flag: "wx" });
      if (before !== undefined) chmodSync(draftOf(path), statSync(path).mode);
    }
    for (const step of steps) {
      if (step.after === undefined) rmSync(step.path);
      else renameSync(draftOf(step.path), step.path);
      done.push(step);
    }
  } catch (error) {
    for (const { path } of steps) if (existsSync(draftOf(path))) rmSync(draftOf(path));
    for (const { path, before } of done) {
      if (before === undefined) rmSync(path);
      else writeFileSync(path, before);
    }
    throw new Failure(
      `cannot write to ${folder}: ${messageOf(error)}`,
      "No file was changed. Clear the cause and run this again.",
    );
  } finally {
    for (const { path } of steps) removeEmptyFolders(dirname(path), root);
  }
}

/** Fails as `applyEdits` would, and writes nothing. */
export function requireWritable(folder: string, edits: Edit[]): void {
  for (const { file } of edits) writablePath(realpathSync(folder), file);
}

/** Where the file really is. A link may not lead out of the chart. */
function writablePath(root: string, file: string): string {
  let existing = join(root, file);
  while (!existsSync(existing) && !isLink(existing)) existing = dirname(existing);
  const real = existsSync(existing) ? realpathSync(existing) : "";
  if (real !== root && !real.startsWith(root + sep)) {
    throw new Failure(
      `${file} leads out of the chart through a link`,
      "Replace the link with a copy, or write a guarded copy with --destination.",
    );
  }
  for (const path of statSync(real).isDirectory() ? [real] : [real, dirname(real)]) {
    if (!isWritable(path))
      throw new Failure(`${path} is read-only`, "Make it writable, or write a guarded copy with --destination.");
  }
  return real + join(root, file).slice(existing.length);
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    // Root may write anywhere, but the owner still meant it.
    return (statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

function removeEmptyFolders(start: string, root: string): void {
  for (let folder = start; folder !== root; folder = dirname(folder)) {
    if (statSync(dirname(folder), { throwIfNoEntry: false })?.isFile() || !existsSync(folder)) continue;
    if (!statSync(folder).isDirectory() || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}
