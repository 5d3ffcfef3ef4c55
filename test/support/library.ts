import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { helm, ok, read, root, run, scratch } from "./tools.ts";

export const { version } = JSON.parse(read(root, "package.json"));
export const hookFile = "templates/finalizer-guard/hook.yaml";
export const libraryFile = "templates/finalizer-guard/_library.tpl";

/** A chart repository that holds what `npm run package` makes. */
export async function libraryRepository() {
  const folder = scratch();
  await ok(run(process.execPath, [join(root, "scripts/package.mjs"), folder]));
  await ok(helm(4, ["repo", "index", folder]));
  const server = createServer(({ url }, response) => {
    const file = join(folder, basename(url));
    response.writeHead(existsSync(file) ? 200 : 404).end(existsSync(file) ? readFileSync(file) : "");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
