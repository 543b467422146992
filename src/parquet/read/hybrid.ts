import type { DataReader } from "hyparquet/src/types.js";
import { readVarInt } from "hyparquet/src/thrift.js";

/** A value is taken from one 32-bit word, in which it may start at any of the first eight bits. */
const MAX_WIDTH = 25;

/**
 * Fills `into` from `from` up to `to` with values in Parquet's hybrid of runs and bit packing. Unlike the library's
 * decoder it can stop early, and fills runs at once. The reader's bytes need slack after them.
 */
export function readHybrid(
  reader: DataReader,
  width: number,
  into: Int32Array | Uint8Array,
  from: number,
  to: number,
): void {
  if (width > MAX_WIDTH) throw new Error(`codes of ${width} bits are not supported`);
  const view = reader.view, mask = (1 << width) - 1;
  while (from < to) {
    const header = readVarInt(reader), count = header >>> 1, start = reader.offset;
    if (header & 1) {
      const end = Math.min(to, from + 8 * count);
      for (let bit = 0; from < end; bit = bit + width | 0) {
        into[from++] = view.getInt32(start + (bit >>> 3), true) >>> (bit & 7) & mask;
      }
      reader.offset += count * width;
    } else {
      into.fill(view.getInt32(start, true) & mask, from, from = Math.min(to, from + count));
      reader.offset += width + 7 >> 3;
    }
  }
}
