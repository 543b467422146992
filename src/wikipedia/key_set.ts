import { lowBytes, SLACK } from "../bytes/byte_buffer.ts";

/** A `KeySet` as plain data, which can be posted to a worker. */
export interface Keys {
  /** The keys end to end. Key `n` lies from `offsets[n]` to `offsets[n + 1]`. */
  bytes: Uint8Array;
  offsets: Uint32Array;
  /** Pairs of a hash and a key's number plus one. */
  slots: Int32Array;
}

export const MAX_KEY_BYTES = 2 ** 32 - 2 * SLACK;

/** Room for `count` keys of `bytes` in all. Untouched pages cost nothing. */
export function allocateKeys(count: number, bytes: number, Memory: new (bytes: number) => ArrayBufferLike): Keys {
  const slots = 2 ** Math.ceil(Math.log2(2 * count + 2));
  return {
    bytes: new Uint8Array(new Memory(bytes + SLACK)),
    offsets: new Uint32Array(new Memory(4 * (count + 1))),
    slots: new Int32Array(new Memory(8 * slots)),
  };
}

/** Numbers byte strings from 0. Unlike an `Interner` it takes tens of millions, and workers can share it. */
export class KeySet {
  size = 0;
  keys!: Keys;
  view!: DataView;
  private mask = 0;
  private hashes = new Int32Array(0);

  constructor(keys: Keys) {
    this.use(keys);
  }

  /** The number of the key, or -1. `source` needs slack after it. */
  find(source: DataView, start: number, end: number): number {
    return this.keys.slots[this.slotOf(hashOf(source, start, end), source, start, end) + 1] - 1;
  }

  /**
   * `find` for the keys from `bounds[2 * i]` to `bounds[2 * i + 1]`. A search waits for memory three times. Here each
   * of those steps is first taken for all keys, in a loop so short that the waits overlap.
   */
  findAll(source: DataView, bounds: Int32Array, count: number, found: Int32Array): void {
    if (this.hashes.length < count) this.hashes = new Int32Array(2 * count);
    const { slots, offsets, bytes } = this.keys, { hashes, mask } = this;
    for (let i = 0; i < count; i++) hashes[i] = hashOf(source, bounds[2 * i], bounds[2 * i + 1]);
    for (let i = 0; i < count; i++) found[i] = slots[(hashes[i] << 1 & mask) + 1];
    for (let i = 0; i < count; i++) found[i] = offsets[Math.max(0, found[i] - 1)];
    for (let i = 0; i < count; i++) found[i] = bytes[found[i] >>> 0];
    for (let i = 0; i < count; i++) {
      found[i] = slots[this.slotOf(hashes[i], source, bounds[2 * i], bounds[2 * i + 1]) + 1] - 1;
    }
  }

  /** The number of the key, which is added if it is new. */
  intern(source: DataView, start: number, end: number): number {
    const hash = hashOf(source, start, end), slot = this.slotOf(hash, source, start, end);
    const { slots, offsets, bytes } = this.keys, view = this.view;
    if (slots[slot + 1] > 0) return slots[slot + 1] - 1;
    const from = offsets[this.size], to = from + end - start;
    if (this.size + 1 === offsets.length || to + SLACK > bytes.length) return this.grow(to).intern(source, start, end);
    for (let i = 0; i < end - start; i += 4) view.setInt32(from + i, source.getInt32(start + i, true), true);
    offsets[++this.size] = to;
    slots[slot] = hash;
    slots[slot + 1] = this.size;
    return this.size - 1;
  }

  /** Takes time by the number of keys, not by the room there is. */
  clear(): void {
    const { slots, offsets } = this.keys, { view, mask } = this;
    for (let key = 0; key < this.size; key++) {
      let slot = hashOf(view, offsets[key], offsets[key + 1]) << 1 & mask;
      while (slots[slot + 1] !== key + 1) slot = slot + 2 & mask;
      slots[slot + 1] = 0;
    }
    this.size = 0;
  }

  private use(keys: Keys): void {
    this.keys = keys;
    this.view = new DataView(keys.bytes.buffer);
    this.mask = keys.slots.length - 1;
  }

  private grow(bytes: number): this {
    const { view, size, keys: { offsets } } = this;
    this.use(allocateKeys(2 * size + 1, 2 * bytes, ArrayBuffer));
    this.size = 0;
    for (let key = 0; key < size; key++) this.intern(view, offsets[key], offsets[key + 1]);
    return this;
  }

  /** The slot that holds the key, or the free one where it belongs. */
  private slotOf(hash: number, source: DataView, start: number, end: number): number {
    const { slots, offsets } = this.keys, mask = this.mask;
    for (let slot = hash << 1 & mask;; slot = slot + 2 & mask) {
      const key = slots[slot + 1] - 1;
      if (key < 0) return slot;
      if (slots[slot] !== hash || offsets[key + 1] - offsets[key] !== end - start) continue;
      if (isSame(this.view, offsets[key], source, start, end - start)) return slot;
    }
  }
}

/** `sameBytes` for offsets that may pass 2^31. */
function isSame(one: DataView, oneStart: number, other: DataView, otherStart: number, length: number): boolean {
  for (let i = 0;; i += 4) {
    const difference = one.getInt32(oneStart + i, true) ^ other.getInt32(otherStart + i, true);
    if (i + 4 > length) return (difference & lowBytes(length - i)) === 0;
    if (difference !== 0) return false;
  }
}

function hashOf(source: DataView, start: number, end: number): number {
  let hash = end - start | 0, at = start;
  for (; at + 4 <= end; at += 4) hash = mix(hash, source.getInt32(at, true));
  return mix(mix(hash, source.getInt32(at, true) & lowBytes(end - at)), 0);
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ product >>> 15;
}
