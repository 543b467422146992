import { lowBytes, sameBytes } from "./byte_buffer.ts";
import { Entries } from "./entries.ts";

const FIRST_SLOTS = 128;
const CODE_BITS = 0xffff;

/** `intern` must not be called once there are this many entries. */
export const MAX_INTERNED = CODE_BITS;

/** Keeps each byte string once. */
export class Interner {
  readonly entries: Entries;
  /** The top half of a hash with a code plus one. Only the first `mask + 1` are in use. */
  private slots: Int32Array = new Int32Array(FIRST_SLOTS);
  private mask = FIRST_SLOTS - 1;

  constructor(prefix: 0 | 4) {
    this.entries = new Entries(prefix);
  }

  /** The code of these bytes, which are stored if they are new. `source` needs slack after them. */
  intern(source: DataView, start: number, length: number): number {
    const hash = hashOf(source, start, length), { entries, slots, mask } = this;
    let slot = hash & mask;
    for (let content; (content = slots[slot]) !== 0; slot = slot + 1 & mask) {
      if ((content ^ hash) >>> 16 !== 0) continue;
      const code = (content & CODE_BITS) - 1, known = entries.start(code);
      if (entries.end(code) - known === length && sameBytes(entries.buffer.view, known, source, start, length)) {
        return code;
      }
    }
    const code = entries.add(source, start, length);
    slots[slot] = hash & ~CODE_BITS | code + 1;
    if (2 * code > mask) this.growSlots();
    return code;
  }

  clear(): void {
    this.entries.clear();
    this.slots.fill(0, 0, FIRST_SLOTS);
    this.mask = FIRST_SLOTS - 1;
  }

  private growSlots(): void {
    const { entries } = this, length = 4 * (this.mask + 1);
    this.slots = length > this.slots.length ? new Int32Array(length) : this.slots.fill(0, 0, length);
    this.mask = length - 1;
    for (let code = 0; code < entries.size; code++) {
      const hash = hashOf(entries.buffer.view, entries.start(code), entries.end(code) - entries.start(code));
      let slot = hash & this.mask;
      while (this.slots[slot] !== 0) slot = slot + 1 & this.mask;
      this.slots[slot] = hash & ~CODE_BITS | code + 1;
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
