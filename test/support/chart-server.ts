import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { helm, ok, scratch } from "./tools.ts";

export async function packaged(chart, folder = scratch()) {
  await ok(helm(4, ["package", chart, "-d", folder]));
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz")),
  );
}

/** A chart repository and an OCI registry that hold one archive. `login` is USER:PASSWORD. */
export async function serve(archive, { onTestFinished }, login) {
  const digest = (bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
  const blob = (mediaType, bytes) => ({
    mediaType: `application/vnd.cncf.helm.${mediaType}`,
    digest: digest(bytes),
    size: bytes.length,
  });
  const metadata = { apiVersion: "v2", name: "kiali-like", version: "0.1.0" };
  const [chart, config] = [readFileSync(archive), JSON.stringify(metadata)];
  const mediaType = "application/vnd.oci.image.manifest.v1+json";
  const manifest = JSON.stringify({
    schemaVersion: 2,
    mediaType,
    config: blob("config.v1+json", config),
    layers: [blob("chart.content.v1.tar+gzip", chart)],
  });
  const index = JSON.stringify({ apiVersion: "v1", entries: { "kiali-like": [{ ...metadata, urls: ["chart.tgz"] }] } });
  const files = {
    "index.yaml": index,
    "chart.tgz": chart,
    "0.1.0": manifest,
    ...Object.fromEntries([manifest, chart, config].map((bytes) => [digest(bytes), bytes])),
  };
  const server = createServer(({ url, headers }, response) => {
    if (login && headers.authorization !== `Basic ${btoa(login)}`) return response.writeHead(401).end();
    const body = files[url.split("/").at(-1)] ?? "";
    response
      .writeHead(body ? 200 : 404, {
        "content-type": mediaType,
        "content-length": body.length,
        "docker-content-digest": digest(body),
      })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}
