import { helm } from "./run.ts";

let major: Promise<number> | undefined;

/** Of the Helm that started the plugin. */
export function helmMajor(): Promise<number> {
  major ??= helm(["version", "--template={{.Version}}"], "Check that `helm version` works.").then((text) =>
    Number(/\d+/.exec(text)),
  );
  return major;
}
