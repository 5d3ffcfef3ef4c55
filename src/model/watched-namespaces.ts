import type { Container, PodTemplate } from "./kube-object.ts";

export const watchVariable = /(^|_)WATCH(ED|ING)?_?NAMESPACES?$|^NAMESPACES?_TO_WATCH$/;
export const watchFlag =
  /^--?(?:[a-z.]+\.)?(?:watch(?:ed)?[-_]?(?:single-)?namespaces?|namespaces(?:-to-watch)?)(?:=(.*))?$/i;

/**
 * The namespaces to which an operator's own settings confine it, or nothing if they do not. Only settings that say
 * "watch" count: a bare `NAMESPACE` mostly tells an operator where it runs.
 */
export function watchedNamespaces(template: PodTemplate | undefined, own: string): string[] | undefined {
  for (const container of template?.spec?.containers ?? []) {
    const variables = variablesOf(container, template, own);
    const words = [...(container.command ?? []), ...(container.args ?? [])].map(String);
    const fromFlags = words.flatMap((word, index) => {
      const flag = watchFlag.exec(word);
      if (word === "--watch-all-namespaces=false") return [own];
      return flag ? [flag[1] ?? words[index + 1] ?? ""] : [];
    });
    const fromVariables = [...variables].filter(([name]) => watchVariable.test(name) && !/IGNORE|EXCLUDE/.test(name));
    const names = [...fromFlags, ...fromVariables.map(([, value]) => value)]
      .flatMap((value) => value.replace(/\$\((\w+)\)/g, (_, name: string) => variables.get(name) ?? "*").split(","))
      .map((name) => name.trim().replace(/^"|"$/g, ""))
      .filter(Boolean);
    if (names.length > 0) return names.every((name) => /^[a-z0-9][-a-z0-9]*$/.test(name)) ? names : undefined;
  }
  return undefined;
}

function variablesOf(container: Container, template: PodTemplate | undefined, own: string): Map<string, string> {
  return new Map(
    (container.env ?? []).map(({ name, value, valueFrom }) => {
      const path = valueFrom?.fieldRef?.fieldPath ?? "";
      const annotation = /^metadata\.annotations\['(.+)'\]$/.exec(path)?.[1] ?? "";
      const field = path === "metadata.namespace" ? own : template?.metadata?.annotations?.[annotation];
      return [name, String(value ?? field ?? "")];
    }),
  );
}
