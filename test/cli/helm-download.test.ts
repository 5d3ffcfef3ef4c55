import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { downloadHelm } from "../../scripts/helm-tools.mjs";
import { ok, read, run, scratch, write } from "../support/tools.ts";

test("the set-up takes a download of Helm only if it matches its checksum", async () => {
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const cwd = write(scratch(), { [`${platform}/helm`]: "the program" });
  const { stdout: archive } = await ok(run("tar", ["-czf", "-", platform], { cwd, encoding: "buffer" }));
  const sum = createHash("sha256").update(archive).digest("hex");
  const server = createServer(({ url }, response) =>
    response.end(url.endsWith(".sha256sum") ? `${url.includes("bad") ? "0" : sum}  helm.tar.gz\n` : archive),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const address = `http://127.0.0.1:${server.address().port}`;

  const folder = scratch();
  await expect(downloadHelm("bad", folder, address)).rejects.toThrow(/does not match its checksum/);
  expect(existsSync(join(folder, "bin"))).toBe(false);
  await downloadHelm("4.2.0", folder, address);
  expect(read(folder, "bin/helm")).toBe("the program");
});
