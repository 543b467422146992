import { ByteBuffer } from "./byte_buffer.ts";
import { grown } from "./grown.ts";

const STRIDE = 128;

/** Byte strings end to end, numbered from 0 as they are added. An entry's number is its code. */
export class Entries {
  readonly buffer = new ByteBuffer();
  size = 0;
  /** An entry lies from `offsets[code]` to `offsets[code + 1]`, its prefix included. */
  offsets: Int32Array = new Int32Array(STRIDE);
  /** 4 where each entry's length is stored before it, as Parquet does for strings, or else 0. */
  readonly prefix: number = 0;

  constructor(prefix: 0 | 4) {
    this.prefix = prefix;
  }

  /** `source` needs slack after the bytes. */
  add(source: DataView, start: number, length: number): number {
    const buffer = this.buffer, code = this.size;
    if ((code & STRIDE - 1) === 0) this.ready();
    buffer.view.setInt32(buffer.length, length, true);
    buffer.length = buffer.length + this.prefix | 0;
    buffer.appendFrom(source, start, start + length | 0);
    this.size = code + 1 | 0;
    this.offsets[this.size] = buffer.length;
    return code;
  }

  start(code: number): number {
    return this.offsets[code] + this.prefix | 0;
  }

  end(code: number): number {
    return this.offsets[code + 1 | 0];
  }

  /** How many bytes two entries have in common at their start. */
  sharedLength(first: number, second: number): number {
    const view = this.buffer.view, i = this.start(first), j = this.start(second);
    const shorter = Math.min(this.end(first) - i, this.end(second) - j);
    for (let same = 0;; same = same + 4 | 0) {
      const difference = view.getInt32(i + same | 0) ^ view.getInt32(j + same | 0);
      if (difference !== 0 || same >= shorter) return Math.min(shorter, same + (Math.clz32(difference) >> 3));
    }
  }

  /** In the order of their bytes. */
  precedes(first: number, second: number): boolean {
    const same = this.sharedLength(first, second), i = this.start(first) + same, j = this.start(second) + same;
    const isFirstOver = i === this.end(first), isLess = this.buffer.bytes[i] < this.buffer.bytes[j];
    return j < this.end(second) && (isFirstOver || isLess);
  }

  /**
   * Zeroes the room that the next entries are likely to take, which brings it into the cache in one sweep. With dozens
   * of these being filled at once, the processor would otherwise wait for each cache line in turn.
   */
  private ready(): void {
    const { buffer, size } = this, expected = buffer.length - this.offsets[Math.max(0, size - STRIDE)];
    if (size + STRIDE >= this.offsets.length) this.offsets = grown(this.offsets);
    buffer.bytes.fill(0, buffer.length, buffer.length + expected);
  }

  clear(): void {
    this.buffer.length = this.size = 0;
  }
}
