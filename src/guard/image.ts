import { Failure } from "../failure.ts";

export interface Image {
  registry: string;
  repository: string;
  tag: string;
  digest: string;
}

export const defaultImage = "docker.io/library/node:24.11.1-alpine3.22";

const reference =
  /^(?:(?<registry>localhost|[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+)\/)?(?<repository>[a-z0-9][a-z0-9._/-]*)(?::(?<tag>\w[\w.-]{0,127}))?(?:@(?<digest>[a-z0-9]+:[a-f0-9]{32,}))?$/;

export function parseImage(text: string): Image {
  const { registry = "", repository, tag = "", digest = "" } = reference.exec(text)?.groups ?? {};
  if (!repository) throw new Failure(`${JSON.stringify(text)} is no image reference`, `Write it like ${defaultImage}.`);
  return { registry, repository, tag, digest };
}

export function formatImage(image: Partial<Image> | string): string {
  if (typeof image === "string") return image;
  const { registry, repository, tag, digest } = image;
  return `${registry ? `${registry}/` : ""}${repository}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}`;
}
