import { ByteBuffer, lowBytes, sameBytes } from "./byte_buffer.ts";
import { grown } from "./grown.ts";

const FIRST_SLOTS = 64;

/** A buffer of byte strings end to end, numbered in order of first appearance. */
export class Interner extends ByteBuffer {
  size = 0;
  /** Entry `code` lies from `offsets[code]` to `offsets[code + 1]`, its length prefix included. */
  offsets: Int32Array = new Int32Array(FIRST_SLOTS);
  /** 4 where each entry's length is stored before it, as Parquet does for strings, or else 0. */
  readonly prefix: number = 0;
  /** Pairs of a hash and a code plus one, of which only the first `mask + 1` are in use. */
  private slots: Int32Array = new Int32Array(2 * FIRST_SLOTS);
  private mask = FIRST_SLOTS - 1;

  constructor(prefix: 0 | 4) {
    super();
    this.prefix = prefix;
  }

  /** The code of these bytes, which are stored if they are new. `source` needs slack after them. */
  intern(source: DataView, start: number, length: number): number {
    const hash = hashOf(source, start, length), slots = this.slots, mask = this.mask;
    let slot = hash & mask;
    for (let code; (code = slots[2 * slot + 1] - 1) >= 0; slot = slot + 1 & mask) {
      if (slots[2 * slot] !== hash) continue;
      const known = this.start(code);
      if (this.end(code) - known === length && sameBytes(this.view, known, source, start, length)) return code;
    }
    slots[2 * slot] = hash;
    slots[2 * slot + 1] = this.size + 1;
    if (2 * this.size > mask) this.growSlots();
    return this.add(source, start, length);
  }

  /** Stores the bytes under a new code without looking for them, or letting them be found. */
  add(source: DataView, start: number, length: number): number {
    this.reserve(length + 4);
    this.view.setInt32(this.length, length, true);
    this.length += this.prefix;
    this.appendFrom(source, start, start + length);
    if (this.size + 1 === this.offsets.length) this.offsets = grown(this.offsets);
    this.offsets[this.size + 1] = this.length;
    return this.size++;
  }

  start(code: number): number {
    return this.offsets[code] + this.prefix | 0;
  }

  end(code: number): number {
    return this.offsets[code + 1];
  }

  /** How many bytes two entries have in common at their start. */
  sharedLength(first: number, second: number): number {
    const view = this.view, i = this.start(first), j = this.start(second);
    const shorter = Math.min(this.end(first) - i, this.end(second) - j);
    for (let same = 0;; same = same + 4 | 0) {
      const difference = view.getInt32(i + same | 0) ^ view.getInt32(j + same | 0);
      if (difference !== 0 || same >= shorter) return Math.min(shorter, same + (Math.clz32(difference) >> 3));
    }
  }

  /** In the order of their bytes. */
  precedes(first: number, second: number): boolean {
    const same = this.sharedLength(first, second), i = this.start(first) + same, j = this.start(second) + same;
    return j < this.end(second) && (i === this.end(first) || this.bytes[i] < this.bytes[j]);
  }

  clear(): void {
    if (this.size === 0) return;
    this.length = this.size = 0;
    this.slots.fill(0, 0, 2 * FIRST_SLOTS);
    this.mask = FIRST_SLOTS - 1;
  }

  private growSlots(): void {
    const old = this.slots.slice(0, 2 * (this.mask + 1));
    const length = 4 * old.length, mask = this.mask = (length >> 1) - 1;
    const slots = this.slots = length > this.slots.length ? new Int32Array(length) : this.slots.fill(0, 0, length);
    for (let i = 0; i < old.length; i += 2) {
      if (old[i + 1] === 0) continue;
      let slot = old[i] & mask;
      while (slots[2 * slot + 1] !== 0) slot = slot + 1 & mask;
      slots[2 * slot] = old[i];
      slots[2 * slot + 1] = old[i + 1];
    }
  }
}

function hashOf(source: DataView, start: number, length: number): number {
  const end = start + length | 0;
  let hash = length | 0, position = start | 0;
  for (; (position + 8 | 0) < end; position = position + 8 | 0) {
    hash = mix(hash, source.getInt32(position, true), source.getInt32(position + 4 | 0, true));
  }
  // One to eight bytes are left. Two words that may overlap cover them.
  if (length < 4) return mix(hash, source.getInt32(start, true) & lowBytes(length), 0);
  return mix(hash, source.getInt32(Math.min(position, end - 4), true), source.getInt32(end - 4, true));
}

function mix(hash: number, first: number, second: number): number {
  const product = Math.imul(hash ^ first, 0x9e3779b1), sum = Math.imul((product ^ product >>> 15) + second, 0x85ebca6b);
  return sum ^ sum >>> 16;
}
