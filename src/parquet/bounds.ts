import { textOf } from "../bytes/byte_buffer.ts";
import type { Interner } from "../bytes/interner.ts";
import type { Column } from "./column.ts";

/** The footer and the page index shorten longer strings to this. */
export const BOUND_BYTES = 64;

/** The codes of a least and a greatest value. */
export type Bounds = [min: number, max: number];

/** The bounds of the entries named by `codes`, which is not empty. */
export function boundsOf(column: Column, codes: Int32Array): Bounds {
  return column.entries.prefix === 0 ? numberBounds(column, codes) : stringBounds(column.entries, codes);
}

function numberBounds(column: Column, codes: Int32Array): Bounds {
  const bounds: Bounds = [codes[0], codes[0]];
  for (let i = 0, least = Infinity, greatest = -Infinity; i < codes.length; i++) {
    const value = column.numberAt(codes[i]);
    if (value < least) bounds[0] = codes[i];
    if (value > greatest) bounds[1] = codes[i];
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }
  return bounds;
}

/** The code last compared, by its low bits. In a dictionary most values have been compared before. */
const compared = new Int32Array(1 << 12);

function stringBounds(entries: Interner, codes: Int32Array): Bounds {
  const bounds: Bounds = [codes[0], codes[0]];
  compared.fill(-1, 0, entries.size);
  for (let i = 0; i < codes.length; i++) {
    const code = codes[i];
    if (compared[code & compared.length - 1] === code) continue;
    compared[code & compared.length - 1] = code;
    if (entries.precedes(code, bounds[0])) bounds[0] = code;
    if (entries.precedes(bounds[1], code)) bounds[1] = code;
  }
  return bounds;
}

/** A bound as metadata takes it. Of a long string it has enough for the shortening to round correctly. */
export function boundValue(column: Column, code: number, side: "min" | "max"): string | number | Uint8Array {
  const { entries, place: { field: { type } } } = column;
  // Parquet wants a zero bound to take in both zeros.
  if (type === "double") return column.numberAt(code) || (side === "min" ? -0 : 0);
  if (type === "integer") return column.numberAt(code);
  const start = entries.start(code), end = Math.min(entries.end(code), start + 2 * BOUND_BYTES);
  return type === "text" ? textOf(entries.bytes, start, end) : entries.bytes.slice(start, end);
}
