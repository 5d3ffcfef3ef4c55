import { demand, type Problem, required } from "./problem.ts";

interface Format {
  pattern: RegExp;
  longest: number;
  described: string;
}

const label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const subdomain = `${label}(\\.${label})*`;
const word = "[A-Za-z0-9]([-\\w.]*[A-Za-z0-9])?";
const ends = "with a letter or digit at each end";

/** As in k8s.io/apimachinery/pkg/util/validation. */
export const formats = {
  label: { pattern: RegExp(`^${label}$`), longest: 63, described: `lower-case letters, digits and -, ${ends}` },
  subdomain: {
    pattern: RegExp(`^${subdomain}$`),
    longest: 253,
    described: `lower-case letters, digits, - and ., ${ends}`,
  },
  serviceName: {
    pattern: RegExp(`^(?=[a-z])${label}$`),
    longest: 63,
    described: "lower-case letters, digits and -, from a letter to a letter or digit",
  },
  portName: {
    pattern: RegExp(`^(?=.*[a-z])(?!.*--)${label}$`),
    longest: 15,
    described: "lower-case letters, digits and single hyphens, with a letter among them",
  },
  pathSegment: { pattern: /^(?!\.\.?$)[^/%]+$/, longest: Infinity, described: "free of / and %, and not . or .." },
  key: {
    pattern: RegExp(`^((?=[^/]{1,253}/)${subdomain}/)?(?=.{1,63}$)${word}$`),
    longest: Infinity,
    described: `at most 63 letters, digits, -, _ and ., ${ends}, after an optional DOMAIN/`,
  },
  labelValue: { pattern: RegExp(`^${word}$`), longest: 63, described: `letters, digits, -, _ and ., ${ends}` },
  fileName: { pattern: /^(?!\.$|\.\.)[-\w.]+$/, longest: 253, described: "letters, digits, -, _ and ." },
  variable: { pattern: /^[ -<>-~]+$/, longest: Infinity, described: "printable ASCII without =" },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof formats;

/** An empty value passes. */
export function inFormat(value: string | undefined, field: string, name: FormatName, longest?: number): Problem[] {
  const { pattern, described, longest: usual } = formats[name];
  if (!value) return [];
  if (value.length > (longest ?? usual))
    return [{ field, says: `has ${value.length} characters, and may have ${longest ?? usual}` }];
  return demand(pattern.test(value), field, `is "${value}", and must be ${described}`);
}

export function requiredIn(value: string | undefined, field: string, name: FormatName, longest?: number): Problem[] {
  return [...required(value, field), ...inFormat(value, field, name, longest)];
}

const powersOfTen: Record<string, number> = { n: -9, u: -6, m: -3, "": 0, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** Nothing if it is no quantity. */
export function amountOf(quantity: unknown): number | undefined {
  if (typeof quantity === "number") return quantity;
  const parts = /^([-+]?(?:\d+\.?\d*|\.\d+))(?:([KMGTPE])i|([eE][-+]?\d+)|([numkMGTPE]?))$/;
  const [, digits, binary, exponent, decimal = ""] =
    (typeof quantity === "string" && parts.exec(quantity.trim())) || [];
  if (!digits) return undefined;
  if (binary) return Number(digits) * 1024 ** ("KMGTPE".indexOf(binary) + 1);
  // Read as one number, so that 100m is exactly 0.1.
  return Number(digits + (exponent ?? `e${powersOfTen[decimal]}`));
}
