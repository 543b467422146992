import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { Entries } from "../bytes/entries.ts";
import { grown } from "../bytes/grown.ts";
import type { Place, ValueEncoding } from "./schema.ts";

const number = new DataView(new ArrayBuffer(16));
const utf8 = new ByteBuffer(), encoder = new TextEncoder();
let codes = new Int32Array(0);

/**
 * Collects one field of the rows being built. It records only what is there, and in which element of the nearest list
 * (or which row), so nulls cost nothing and the fields of one element may come in any order.
 */
export class Column {
  /** How many values, or for a list how many elements. */
  count = 0;
  /** The values, in Parquet's PLAIN form. One that is known to repeat need only be stored once. */
  readonly entries: Entries;
  readonly encoding: ValueEncoding;
  /**
   * For each value, the element of `scope` that owns it, then its entry. A row is dealt to dozens of columns at once,
   * and the cache copes better with one array for each than with two.
   */
  private pairs: Int32Array = new Int32Array(64);
  private readonly scope: Column = this;
  private readonly isDouble: boolean;

  /** `scope` is the nearest list above, or the root, whose elements are the rows. */
  constructor(readonly place: Place, scope?: Column) {
    const { field } = place;
    this.scope = scope ?? this;
    this.entries = new Entries(field.type === "text" || field.type === "binary" ? 4 : 0);
    this.encoding = "encoding" in field && field.encoding || "auto";
    this.isDouble = field.type === "double";
  }

  /** Adds the entry with this code as a value. On a list, starts an element. */
  add(code: number): void {
    const at = this.count << 1;
    if (at === this.pairs.length) this.pairs = grown(this.pairs);
    const pairs = this.pairs;
    pairs[at] = this.scope.count - 1 | 0;
    pairs[at + 1 | 0] = code;
    this.count = this.count + 1 | 0;
  }

  /** Returns the code of a new entry. */
  storeText(text: string): number {
    utf8.reserve(3 * text.length);
    return this.entries.add(utf8.view, 0, encoder.encodeInto(text, utf8.bytes).written);
  }

  /** An integer must be a safe one. */
  storeNumber(value: number): number {
    if (this.isDouble === true) {
      number.setFloat64(0, value, true);
    } else {
      number.setInt32(0, value | 0, true);
      number.setInt32(4, Math.floor(value / 2 ** 32), true);
    }
    return this.entries.add(number, 0, 8);
  }

  ownerOf(index: number): number {
    return this.pairs[index << 1];
  }

  /** The codes of the values from `start` to `end`, in an array that the next call overwrites. */
  codes(start: number, end: number): Int32Array {
    if (codes.length < end - start) codes = new Int32Array(2 * (end - start));
    const pairs = this.pairs, part = codes.subarray(0, end - start);
    for (let i = 0; i < part.length; i++) part[i] = pairs[2 * (start + i) + 1 | 0];
    return part;
  }

  recode(newCodes: Int32Array): void {
    for (let i = 1, pairs = this.pairs, end = 2 * this.count; i < end; i += 2) pairs[i] = newCodes[pairs[i]];
  }

  clear(): void {
    this.entries.clear();
    this.count = 0;
  }
}
