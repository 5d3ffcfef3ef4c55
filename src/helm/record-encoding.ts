import { promisify } from "node:util";
import { gunzip, gzipSync } from "node:zlib";
import { limits } from "../limits.ts";
import type { KubeObject } from "../model/kube-object.ts";

/** The Secret or ConfigMap of one revision. */
export type RecordHolder = KubeObject & { data?: { release?: string } };

/** A release is JSON, gzipped and in base64. A Secret encodes that once more. */
function outerEncoding({ kind }: RecordHolder): BufferEncoding {
  return kind === "Secret" ? "base64" : "utf8";
}

export async function releaseIn(holder: RecordHolder): Promise<unknown> {
  const packed = Buffer.from(Buffer.from(holder.data?.release ?? "", outerEncoding(holder)).toString(), "base64");
  return JSON.parse((await promisify(gunzip)(packed, { maxOutputLength: limits.renderedBytes })).toString());
}

export function withRelease(holder: RecordHolder, release: object): RecordHolder {
  const packed = gzipSync(JSON.stringify(release), { level: 9 }).toString("base64");
  return { ...holder, data: { ...holder.data, release: Buffer.from(packed).toString(outerEncoding(holder)) } };
}
