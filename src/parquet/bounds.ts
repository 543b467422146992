import { textOf } from "../bytes/byte_buffer.ts";
import type { Interner } from "../bytes/interner.ts";
import type { Values } from "./values.ts";

/** The footer and the page index shorten longer strings to this. */
export const BOUND_BYTES = 64;

/** The codes of a least and a greatest value. */
export type Bounds = [min: number, max: number];

/** The bounds of the entries named by `codes`, which is not empty. */
export function boundsOf(values: Values, codes: Int32Array): Bounds {
  const isNumeric = values.entries.prefix === 0;
  let min = codes[0], max = min, previous = min;
  for (let i = 1; i < codes.length; i++) {
    const code = codes[i];
    if (code === previous) continue;
    previous = code;
    if (isNumeric) {
      const value = values.numberAt(code);
      if (value < values.numberAt(min)) min = code;
      else if (value > values.numberAt(max)) max = code;
    } else if (precedes(values.entries, code, min)) min = code;
    else if (precedes(values.entries, max, code)) max = code;
  }
  return [min, max];
}

function precedes(entries: Interner, first: number, second: number): boolean {
  if (first === second) return false;
  const bytes = entries.store.bytes, firstEnd = entries.end(first), secondEnd = entries.end(second);
  let i = entries.start(first), j = entries.start(second);
  for (; i < firstEnd && j < secondEnd; i++, j++) {
    if (bytes[i] !== bytes[j]) return bytes[i] < bytes[j];
  }
  return j < secondEnd;
}

/** A bound as metadata takes it. Of a long string it has enough for the shortening to round correctly. */
export function boundValue(values: Values, code: number, side: "min" | "max"): string | number | Uint8Array {
  const { entries } = values;
  // Parquet wants a zero bound to take in both zeros.
  if (values.type === "double") return values.numberAt(code) || (side === "min" ? -0 : 0);
  if (values.type === "integer") return values.numberAt(code);
  const start = entries.start(code), end = Math.min(entries.end(code), start + 2 * BOUND_BYTES);
  return values.type === "text" ? textOf(entries.store.bytes, start, end) : entries.store.bytes.slice(start, end);
}
