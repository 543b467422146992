import { textOf } from "../bytes/byte_buffer.ts";
import type { Entries } from "../bytes/entries.ts";
import type { LeafType } from "./schema.ts";

/** The footer and the page index shorten longer strings to this. */
export const BOUND_BYTES = 64;

/** The codes of a least and a greatest value. */
export type Bounds = [min: number, max: number];

/** The bounds of the entries named by `codes`, which is not empty. */
export function boundsOf(type: LeafType, entries: Entries, codes: Int32Array): Bounds {
  return entries.prefix === 0 ? numberBounds(type, entries, codes) : stringBounds(entries, codes);
}

function numberAt(type: LeafType, { buffer: { view } }: Entries, code: number): number {
  if (type === "double") return view.getFloat64(8 * code, true);
  return view.getInt32(8 * code + 4, true) * 2 ** 32 + view.getUint32(8 * code, true);
}

function numberBounds(type: LeafType, entries: Entries, codes: Int32Array): Bounds {
  const bounds: Bounds = [codes[0], codes[0]];
  for (let i = 0, least = Infinity, greatest = -Infinity; i < codes.length; i++) {
    const value = numberAt(type, entries, codes[i]);
    if (value < least) bounds[0] = codes[i];
    if (value > greatest) bounds[1] = codes[i];
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }
  return bounds;
}

/** The code last compared, by its low bits. In a dictionary most values have been compared before. */
const compared = new Int32Array(1 << 12);

function stringBounds(entries: Entries, codes: Int32Array): Bounds {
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
export function boundValue(
  type: LeafType,
  entries: Entries,
  code: number,
  side: "min" | "max",
): string | number | Uint8Array {
  // Parquet wants a zero bound to take in both zeros.
  if (type === "double") return numberAt(type, entries, code) || (side === "min" ? -0 : 0);
  if (type === "integer") return numberAt(type, entries, code);
  const start = entries.start(code), end = Math.min(entries.end(code), start + 2 * BOUND_BYTES);
  return type === "text" ? textOf(entries.buffer.bytes, start, end) : entries.buffer.bytes.slice(start, end);
}
