import { ByteBuffer, lowBytes, sameBytes } from "./byte_buffer.ts";
import { IntList } from "./int_list.ts";

const FIRST_SLOTS = 64;

/** Numbers byte strings in order of first appearance, and stores them end to end. */
export class Interner {
  readonly store = new ByteBuffer();
  /** Entry `code` lies from `offsets[code]` to `offsets[code + 1]` in the store, its length prefix included. */
  readonly offsets = new IntList();
  /** Pairs of a hash and a code plus one, of which only the first `#mask + 1` are in use. */
  #slots: Int32Array = new Int32Array(2 * FIRST_SLOTS);
  #mask = FIRST_SLOTS - 1;

  /** `prefix` is 4 to store each entry's length before it, as Parquet does for strings, or else 0. */
  constructor(readonly prefix: 0 | 4) {
    this.offsets.push(0);
  }

  get size(): number {
    return this.offsets.length - 1;
  }

  /** The code of these bytes, which are stored if they are new. `source` needs slack after them. */
  intern(source: DataView, start: number, length: number): number {
    // The bytes are copied as they are hashed. If they turn out to be known, the copy is simply not kept.
    const store = this.store;
    store.reserve(length + 4);
    const view = store.view, copy = store.length + this.prefix;
    let hash = length, done = 0;
    for (; done + 4 <= length; done += 4) {
      const word = source.getInt32(start + done, true);
      view.setInt32(copy + done, word, true);
      hash = mix(hash, word);
    }
    const tail = source.getInt32(start + done, true) & lowBytes(length - done);
    view.setInt32(copy + done, tail, true);
    hash = mix(hash, tail);

    const slots = this.#slots, offsets = this.offsets.items;
    let slot = hash & this.#mask;
    for (let code; (code = slots[2 * slot + 1] - 1) >= 0; slot = slot + 1 & this.#mask) {
      if (slots[2 * slot] !== hash) continue;
      const known = offsets[code] + this.prefix;
      if (offsets[code + 1] - known === length && sameBytes(view, known, copy, length)) return code;
    }
    const code = this.#keep(length);
    slots[2 * slot] = hash;
    slots[2 * slot + 1] = code + 1;
    if (2 * code > this.#mask) this.#grow();
    return code;
  }

  /** Stores the bytes under a new code without looking for them, or letting them be found. */
  append(source: DataView, start: number, length: number): number {
    const store = this.store, end = store.length;
    store.length += this.prefix;
    store.appendFrom(source, start, start + length);
    store.length = end;
    return this.#keep(length);
  }

  start(code: number): number {
    return this.offsets.items[code] + this.prefix;
  }

  end(code: number): number {
    return this.offsets.items[code + 1];
  }

  clear(): void {
    this.store.length = 0;
    this.offsets.length = 1;
    this.#slots.fill(0, 0, 2 * FIRST_SLOTS);
    this.#mask = FIRST_SLOTS - 1;
  }

  #keep(length: number): number {
    const store = this.store;
    if (this.prefix > 0) store.view.setInt32(store.length, length, true);
    store.length += this.prefix + length;
    this.offsets.push(store.length);
    return this.offsets.length - 2;
  }

  #grow(): void {
    const old = this.#slots.slice(0, 2 * (this.#mask + 1));
    const length = 4 * old.length, mask = this.#mask = length / 2 - 1;
    const slots = this.#slots = length > this.#slots.length ? new Int32Array(length) : this.#slots.fill(0, 0, length);
    for (let i = 0; i < old.length; i += 2) {
      if (old[i + 1] === 0) continue;
      let slot = old[i] & mask;
      while (slots[2 * slot + 1] !== 0) slot = slot + 1 & mask;
      slots[2 * slot] = old[i];
      slots[2 * slot + 1] = old[i + 1];
    }
  }
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ product >>> 15;
}
