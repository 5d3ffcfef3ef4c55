import { gzipSync } from "node:zlib";
import { Header, Pax } from "tar";

const block = 512;

/** A chart's archive that depends on its files' names and bytes alone. `helm package` adds the time. */
export function steadyArchive(top: string, files: Map<string, Buffer>): Buffer {
  // Registries and repositories read the first Chart.yaml that they meet.
  const names = ["Chart.yaml", ...[...files.keys()].filter((name) => name !== "Chart.yaml").sort()];
  const entries = names.flatMap((name) => {
    const bytes = files.get(name) as Buffer;
    const path = `${top}/${name}`;
    const header = new Header({
      path,
      type: "File",
      mode: 0o644,
      uid: 0,
      gid: 0,
      size: bytes.length,
      mtime: new Date(0),
    });
    const tooLong = header.encode();
    return [
      ...(tooLong ? [new Pax({ path }).encode()] : []),
      header.block as Buffer,
      bytes,
      Buffer.alloc(-bytes.length & (block - 1)),
    ];
  });
  const archive = gzipSync(Buffer.concat([...entries, Buffer.alloc(2 * block)]), { level: 9 });
  // This byte of gzip's header names the operating system; 255 is none.
  archive[9] = 255;
  return archive;
}
