import { ByteBuffer, sameBytes, textOf } from "../../bytes/byte_buffer.ts";
import { grown } from "../../bytes/grown.ts";
import { formatBytes } from "../../work/units.ts";
import { tooLarge } from "../model.ts";

const MAX_BYTES = 1e9;
const CACHE_SLOTS = 4096;
const encoder = new TextEncoder();

/**
 * Numbers each distinct text from 1, and keeps it off the heap. As keys of a `Map`, the parser's strings would hold on
 * to the whole input, of which they are slices.
 */
export class TextTable {
  size = 0;
  private readonly buffer = new ByteBuffer();
  /** Text `n` runs from `ends[n - 1]` to `ends[n]`. */
  private ends: Int32Array = new Int32Array(1024);
  private hashes: Int32Array = new Int32Array(1024);
  private slots = new Int32Array(2048);
  /** Classes, ranks and common values are asked for over and over. */
  private readonly cachedCodes = new Int32Array(CACHE_SLOTS);
  private readonly cachedTexts = new Array<string>(CACHE_SLOTS).fill("");

  intern(text: string): number {
    const { buffer, ends, hashes, slots } = this, start = buffer.length, mask = slots.length - 1;
    if (start + 3 * text.length > MAX_BYTES) throw tooLarge(`${formatBytes(MAX_BYTES)} of distinct terms`);
    buffer.reserve(3 * text.length);
    const length = encoder.encodeInto(text, buffer.bytes.subarray(start)).written, { view } = buffer;
    view.setInt32(start + length, 0);
    let hash = length;
    for (let at = start; at < start + length; at += 4) {
      hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & mask;
    for (let code; (code = slots[slot]) !== 0; slot = slot + 1 & mask) {
      if (hashes[code] !== hash || ends[code] - ends[code - 1] !== length) continue;
      if (sameBytes(view, ends[code - 1], view, start, length)) return code;
    }
    const code = slots[slot] = ++this.size;
    ends[code] = buffer.length = start + length | 0;
    hashes[code] = hash;
    if (code + 1 === ends.length) this.grow();
    return code;
  }

  text(code: number): string {
    const slot = code % CACHE_SLOTS;
    if (this.cachedCodes[slot] !== code) {
      this.cachedCodes[slot] = code;
      this.cachedTexts[slot] = textOf(this.buffer.bytes, this.ends[code - 1], this.ends[code]);
    }
    return this.cachedTexts[slot];
  }

  private grow(): void {
    this.ends = grown(this.ends);
    this.hashes = grown(this.hashes);
    const slots = this.slots = new Int32Array(2 * this.ends.length), mask = slots.length - 1;
    for (let code = 1; code <= this.size; code++) {
      let slot = this.hashes[code] & mask;
      while (slots[slot] !== 0) slot = slot + 1 & mask;
      slots[slot] = code;
    }
  }
}
