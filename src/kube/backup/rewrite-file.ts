import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";

const mostAttempts = 30;

/**
 * Replaces a file's text in one step, and returns once the text and the folder's entry are on disk. A kill or a full
 * disk leaves the file as it was. `change` gets an empty text if there is none yet, and may be called again.
 */
export function rewriteFile(file: string, change: (text: string) => string): void {
  // Reading a pipe would never end, and a device is not ours to replace.
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is not a regular file");
  const path = fs.lstatSync(file, { throwIfNoEntry: false }) ? fs.realpathSync(file) : file;
  for (let attempt = 1; !replace(path, change); attempt++) {
    if (attempt === mostAttempts) throw new Error("another run keeps writing to it");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 20 * attempt);
  }
  syncFolder(dirname(path));
}

/**
 * Each writer makes its draft, removes all others, and only then reads. So of two that overlap, one loses its draft
 * and gets false, and neither overwrites what it has not read. Unlike a lock, a killed run's draft holds up nobody.
 */
function replace(path: string, change: (text: string) => string): boolean {
  const prefix = `.${basename(path)}.draft-`;
  const name = prefix + randomBytes(6).toString("hex");
  const draft = join(dirname(path), name);
  // Specs can hold credentials.
  const descriptor = fs.openSync(draft, "wx", 0o600);
  try {
    try {
      for (const other of fs.readdirSync(dirname(path)))
        if (other.startsWith(prefix) && other !== name) fs.rmSync(join(dirname(path), other), { force: true });
      // This goes on after a short write.
      fs.writeFileSync(descriptor, Buffer.from(change(textOf(path))));
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(draft, path);
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" && syscall === "rename") return false;
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

function textOf(path: string): string {
  if (!fs.existsSync(path)) return "";
  // A rename would also replace a file that was made read-only.
  const bytes = fs.readFileSync(path, { flag: "r+" });
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text)))
    throw new Error("the file exists, and is not a finalizer-guard backup or is cut short: it is not UTF-8");
  return text;
}

function syncFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some network file systems have no such call.
    if (!["EINVAL", "ENOTSUP"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}
