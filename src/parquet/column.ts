import { bufferOf } from "../bytes/byte_buffer.ts";
import { grown } from "../bytes/grown.ts";
import { Interner } from "../bytes/interner.ts";
import type { Place, ValueEncoding } from "./schema.ts";

/** A reader that wants one page must fetch the whole dictionary, so it is kept small. */
const MAX_DICTIONARY_BYTES = 2 << 20;
const MAX_DICTIONARY_ENTRIES = 1 << 16;
/** Values are no longer looked up once this many were distinct and hardly any repeated. */
const TRIAL_ENTRIES = 10_000;

const number = new DataView(new ArrayBuffer(16));

/**
 * Collects one field of the rows being built. It records only what is there, and in which element of the nearest list
 * (or which row), so nulls cost nothing and the fields of one element may come in any order.
 */
export class Column {
  /** How many values, or for a list how many elements. */
  count = 0;
  /** For each, the element of `scope` that it belongs to. */
  owners: Int32Array = new Int32Array(32);
  /** For each value, its entry. */
  codes: Int32Array = new Int32Array(32);
  /** In Parquet's PLAIN form. */
  readonly entries: Interner;
  readonly encoding: ValueEncoding;
  private readonly scope: Column;
  private readonly isDouble: boolean;
  private isInterning: boolean;

  /** `scope` is the nearest list above, or the root, whose elements are the rows. */
  constructor(readonly place: Place, scope?: Column) {
    const { field } = place;
    this.scope = scope ?? this;
    this.entries = new Interner(field.type === "text" || field.type === "binary" ? 4 : 0);
    this.encoding = "encoding" in field && field.encoding || "auto";
    this.isDouble = field.type === "double";
    this.isInterning = this.encoding === "auto";
  }

  /** `code` comes from storing a value in this column, since it was last cleared. On a list, this starts an element. */
  add(code: number): void {
    const count = this.count;
    if (count === this.owners.length) this.grow();
    this.owners[count] = this.scope.count - 1;
    this.codes[count] = code;
    this.count = count + 1;
  }

  /** Stores bytes without adding them as a value, and returns their code. `source` needs slack after them. */
  store(source: DataView, start: number, length: number): number {
    const entries = this.entries;
    if (this.isInterning === false) return entries.add(source, start, length);
    const size = entries.size, code = entries.intern(source, start, length);
    if (code === size) this.isInterning = this.isWorthInterning();
    return code;
  }

  storeText(text: string): number {
    const { view, length } = bufferOf(text);
    return this.store(view, 0, length);
  }

  /** An integer must be a safe one. */
  storeNumber(value: number): number {
    if (this.isDouble === true) {
      number.setFloat64(0, value, true);
    } else {
      number.setInt32(0, value | 0, true);
      number.setInt32(4, Math.floor(value / 2 ** 32), true);
    }
    return this.store(number, 0, 8);
  }

  numberAt(code: number): number {
    const view = this.entries.view, start = 8 * code;
    if (this.isDouble === true) return view.getFloat64(start, true);
    return view.getInt32(start + 4, true) * 2 ** 32 + view.getUint32(start, true);
  }

  /** A dictionary pays when the entries repeat. */
  get wantsDictionary(): boolean {
    return this.isInterning && 1.25 * this.entries.size < this.count;
  }

  clear(): void {
    this.entries.clear();
    this.count = 0;
    this.isInterning = this.encoding === "auto";
  }

  private isWorthInterning(): boolean {
    const { size, length } = this.entries, hardlyRepeats = 10 * this.count < 11 * size;
    return !(size >= MAX_DICTIONARY_ENTRIES || length > MAX_DICTIONARY_BYTES ||
      size === TRIAL_ENTRIES && hardlyRepeats);
  }

  private grow(): void {
    this.owners = grown(this.owners);
    this.codes = grown(this.codes);
  }
}
