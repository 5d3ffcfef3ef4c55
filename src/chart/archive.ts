import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Parser } from "tar";
import { Failure, messageOf } from "../failure.ts";
import { limits } from "../limits.ts";

const remedy = "Give an archive that `helm package` made.";

/** The files of a packaged chart, by their path below its top folder. */
export function readArchive(bytes: Buffer, name: string): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  const faults: string[] = [];
  const parser = new Parser({ strict: true }).on("error", (error) => faults.push(messageOf(error)));
  parser.on("entry", (entry) => {
    const parts = entry.path
      .replaceAll("\\", "/")
      .split("/")
      .filter((part: string, index: number) => part !== "." && (part !== "" || index === 0));
    if (parts[0] === "" || parts.includes("..") || parts.some((part: string) => /^[a-z]:$/i.test(part)))
      faults.push(`${entry.path} lies outside the chart`);
    if (!["File", "OldFile", "Directory"].includes(entry.type)) faults.push(`${entry.path} is a link or a device`);
    const chunks: Buffer[] = [];
    entry.on("data", (chunk: Buffer) => chunks.push(chunk));
    entry.on(
      "end",
      () =>
        entry.type !== "Directory" && parts.length > 1 && files.set(parts.slice(1).join("/"), Buffer.concat(chunks)),
    );
  });
  parser.end(unzip(bytes, name));
  if (files.size > limits.archiveFiles) faults.push(`it holds more than ${limits.archiveFiles} files`);
  if (faults.length > 0) throw new Failure(`${name} is refused: ${faults[0]}`, remedy);
  return files;
}

export function unpack(archive: string, folder: string): void {
  for (const [file, bytes] of readArchive(readFileSync(archive), archive)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), bytes);
  }
}

function unzip(bytes: Buffer, name: string): Buffer {
  let plain: Buffer;
  try {
    plain = gunzipSync(bytes, { maxOutputLength: limits.archiveBytes });
  } catch (error) {
    const cause =
      error instanceof RangeError
        ? `it unpacks to more than ${limits.archiveBytes / 2 ** 20} MiB`
        : "it is no gzip archive";
    throw new Failure(`${name} is refused: ${cause}`, remedy);
  }
  // The parser would unpack a second layer itself, with no limit.
  if (plain.toString("latin1", 257, 262) !== "ustar" || plain[0] === 0x1f || plain[0] === 0x28)
    throw new Failure(`${name} is refused: it holds no tar archive`, remedy);
  return plain;
}
