import { visit } from "jsonc-parser";

/** An integer beyond 2^53. It computes and prints as JSON like the nearest number, and its text has every digit. */
export class LongInteger extends Number {
  readonly #digits: string;

  constructor(digits: string) {
    super(digits);
    this.#digits = digits;
  }

  override toString(): string {
    return this.#digits;
  }
}

type Holder = Record<string | number, unknown>;

/** `JSON.parse` that keeps 64-bit integers. Node 20 shows a reviver no source text, so a second pass finds them. */
export function parseExactly(text: string): unknown {
  const root: Holder = { value: JSON.parse(text) };
  if (!/[:,[]\s*-?\d{16,}\s*[,\]}]/.test(text)) return root.value;
  visit(text, {
    onLiteralValue(value, offset, length, _line, _column, pathOf) {
      if (typeof value !== "number" || Number.isSafeInteger(value)) return;
      const digits = text.slice(offset, offset + length);
      if (!/^-?\d+$/.test(digits)) return;
      const path = ["value", ...pathOf()];
      const key = path.pop() as string | number;
      path.reduce((holder, step) => holder[step] as Holder, root)[key] = new LongInteger(digits);
    },
  });
  return root.value;
}
