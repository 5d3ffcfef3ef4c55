import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { scopes } from "../../model/plan.ts";

/** The flags that a command's action is given, as its definition has them. */
export type FlagsOf<C extends { opts(): unknown }> = ReturnType<C["opts"]>;

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const scopeOption = new Option("--scope <scope>", "which custom resources go with the release").choices(scopes);

export function outputOption<const Format extends string = never>(...formats: Format[]) {
  return new Option("-o, --output <format>", "the output format")
    .choices<("text" | "json" | Format)[]>(["text", "json", ...formats])
    .default("text" as const);
}

/** A duration as Helm takes it, in seconds. */
export function parseDuration(text: string): number {
  const units: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 0.001 };
  const parts = /^(\d+(\.\d+)?(h|ms|m|s))+$/.test(text) ? [...text.matchAll(/([\d.]+)(\D+)/g)] : [];
  const seconds = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (units[unit] ?? 0), 0);
  if (seconds === 0) throw new InvalidArgumentError("Write it like 90s, 5m or 1h30m.");
  return seconds;
}
