import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Backup } from "../../src/kube/backup.ts";
import { ok, run, scratch } from "../support/tools.ts";

test("a backup into a pipe is refused, where reading it would never end, and its mode stays", async () => {
  const pipe = join(scratch(), "pipe");
  await ok(run("mkfifo", ["-m", "666", pipe]));
  const object = { apiVersion: "example.com/v1", kind: "Thing", metadata: { name: "a", uid: "1" } };
  expect(() => new Backup(pipe).add([object])).toThrow("it is no regular file");
  expect(statSync(pipe).mode & 0o777).toBe(0o666);
});
