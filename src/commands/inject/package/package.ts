import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseDocument } from "yaml";
import { readArchive } from "../../../chart/archive.ts";
import type { Chart } from "../../../chart/chart.ts";
import { readText } from "../../../chart/files.ts";
import { isPulled } from "../../../chart/locate.ts";
import { exitCodes, Failure, messageOf } from "../../../failure.ts";
import { packageChart } from "../../../helm/package.ts";
import type { PullOptions } from "../../../helm/pull.ts";
import { whileTemporary, withScratch } from "../../../scratch.ts";
import { chartFile } from "../library/dependency.ts";
import { steadyArchive } from "./steady-archive.ts";

const originPrefix = "finalizer-guard/origin-";

/** Where a chart came from. A path of this machine would make the bytes differ, and a URL's credentials must not spread. */
export function originOf(chart: Chart, reference: string, pull: PullOptions): Record<string, string> {
  const address = [pull.repo?.replace(/\/$/, ""), reference].filter(Boolean).join("/");
  return {
    ...(isPulled(reference, pull) && { reference: address.replace(/\/\/[^/]*@/, "//").replace(/[?#].*/, "") }),
    ...(chart.archive && {
      digest: `sha256:${createHash("sha256").update(readFileSync(chart.archive)).digest("hex")}`,
    }),
  };
}

/** Writes a guarded copy into `folder` as NAME-VERSION.tgz, and gives that path. */
export async function writePackage(
  draft: Chart,
  origin: Record<string, string>,
  folder: string,
  force: boolean,
): Promise<string> {
  const metadata = parseDocument(readText(join(draft.folder, chartFile)) ?? "", { version: "1.1", uniqueKeys: false });
  const { bytes, name } = await withScratch(async (scratch) => {
    // Helm decides which files belong in a package, and checks the chart.
    const packed = await packageChart(draft.folder, scratch);
    const files = readArchive(readFileSync(packed), draft.shownAs);
    const version = basename(packed, ".tgz").slice(draft.name.length + 1);
    if (!metadata.get("annotations")) metadata.set("annotations", metadata.createNode({}));
    // A package of a package keeps the first origin.
    if (!metadata.hasIn(["annotations", `${originPrefix}chart`]))
      for (const [key, value] of Object.entries({ chart: draft.name, version, ...origin }))
        metadata.setIn(["annotations", originPrefix + key], value);
    files.set(chartFile, Buffer.from(metadata.toString({ lineWidth: 0 })));
    return { bytes: steadyArchive(draft.name, files), name: basename(packed) };
  });
  const file = join(folder, name);
  if (!force && existsSync(file) && !isGuardedPackage(file))
    throw new Failure(
      `${file} exists, and is no package that inject wrote`,
      "Choose another folder, or replace that file with --force.",
      exitCodes.refused,
    );
  try {
    mkdirSync(folder, { recursive: true });
    await whileTemporary(`${file}.finalizer-guard-${process.pid}`, async (partial) => {
      writeFileSync(partial, bytes);
      renameSync(partial, file);
    });
  } catch (error) {
    throw new Failure(
      `cannot write to ${folder}: ${messageOf(error)}`,
      "Give --package a folder that can be written to.",
    );
  }
  return file;
}

function isGuardedPackage(file: string): boolean {
  try {
    return readArchive(readFileSync(file), file).get(chartFile)?.includes(originPrefix) ?? false;
  } catch {
    return false;
  }
}
