import { Failure } from "../failure.ts";

export interface Image {
  registry: string;
  repository: string;
  tag: string;
  digest: string;
}

/** Of the variants that Node's makers maintain, this is the one with builds for arm32 and for ppc64le. */
export const defaultImage = "docker.io/library/node:22.23.2-bookworm-slim";

/** No one chose these, so `inject` replaces them. */
export const earlierDefaultImages = ["docker.io/library/node:24.11.1-alpine3.22"];

const reference =
  /^(?:(?<registry>localhost|[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+)\/)?(?<repository>[a-z0-9][a-z0-9._/-]*)(?::(?<tag>\w[\w.-]{0,127}))?(?:@(?<digest>[a-z0-9]+:[a-f0-9]{32,}))?$/;

export function parseImage(text: string): Image {
  const { registry = "", repository, tag = "", digest = "" } = reference.exec(text)?.groups ?? {};
  if (!repository)
    throw new Failure(`${JSON.stringify(text)} is not an image reference`, `Write it like ${defaultImage}.`);
  return { registry, repository, tag, digest };
}

export function formatImage(image: Partial<Image> | string): string {
  if (typeof image === "string") return image;
  const { registry, repository, tag, digest } = image;
  return `${registry ? `${registry}/` : ""}${repository}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}`;
}

/** Whether they differ at most in tag and digest, as after a bump by Renovate. */
export function sameRepository(one: Partial<Image> | string, other: Partial<Image> | string): boolean {
  const repositoryOf = (image: Partial<Image> | string): string => formatImage(image).replace(/(:[^/@]*)?(@.*)?$/, "");
  return repositoryOf(one) === repositoryOf(other);
}
