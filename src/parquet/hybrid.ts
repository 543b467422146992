import { type ByteBuffer, lowBytes } from "../bytes/byte_buffer.ts";

/** So that the header of a bit-packed run always takes one byte. */
const MAX_PACKED_GROUPS = 63;

/**
 * Appends values of up to eight bits in Parquet's hybrid of runs and bit packing. They are taken in groups of eight,
 * as two words, which is ten times as fast as the library's encoder. `values` needs slack after `end`.
 */
export function appendHybrid(out: ByteBuffer, values: DataView, start: number, end: number, width: number): void {
  out.reserve(2 * (end - start) + 32);
  end |= 0;
  width |= 0;
  const view = out.view, wholeEnd = end - 8 | 0;
  let to = out.length | 0, header = 0, groups = 0;
  for (let from = start | 0; from < end;) {
    let low = values.getInt32(from, true), high = values.getInt32(from + 4 | 0, true);
    let runEnd = from;
    if ((low ^ high | low ^ Math.imul(low & 255, 0x01010101)) === 0) {
      while (runEnd <= wholeEnd && values.getInt32(runEnd, true) === low && values.getInt32(runEnd + 4, true) === low) {
        runEnd = runEnd + 8 | 0;
      }
    }
    // A lone group of alike values takes less room as part of the packed run around it.
    if (runEnd - from > 8) {
      to = writeVarint(view, to, runEnd - from << 1);
      view.setUint8(to++, low);
      groups = 0;
      from = runEnd;
      continue;
    }
    if (groups === 0) header = to++;
    view.setUint8(header, ++groups << 1 | 1);
    if (groups === MAX_PACKED_GROUPS) groups = 0;
    if (from > wholeEnd) {
      // The last group is filled up with zeros.
      low &= firstBytes(end - from);
      high &= firstBytes(end - from - 4);
    }
    const first = pack(low, width), second = pack(high, width);
    view.setInt32(to, first | second << 2 * width << 2 * width, true);
    view.setInt32(to + 4, second >>> 32 - 4 * width, true);
    to = to + width | 0;
    from = from + 8 | 0;
  }
  out.length = to;
}

/** Appends values of sixteen bits as one bit-packed run, which is just their bytes. zstd finds what repeats. */
export function appendWide(out: ByteBuffer, values: Int32Array): void {
  const groups = values.length + 7 >> 3, wide = new Uint16Array(8 * groups);
  wide.set(values);
  out.reserve(5);
  out.length = writeVarint(out.view, out.length, groups << 1 | 1);
  out.append(new Uint8Array(wide.buffer));
}

function firstBytes(count: number): number {
  return count >= 4 ? -1 : lowBytes(Math.max(0, count));
}

/** Four values, one in each byte, closed up. */
function pack(word: number, width: number): number {
  const pairs = word & 0x00ff00ff | (word >>> 8 & 0x00ff00ff) << width;
  return pairs & 0xffff | pairs >>> 16 << 2 * width;
}

function writeVarint(view: DataView, to: number, value: number): number {
  for (; value >= 128; value >>>= 7) view.setUint8(to++, value | 128);
  view.setUint8(to, value);
  return to + 1;
}

export function bitWidth(max: number): number {
  return 32 - Math.clz32(max);
}
