import { IntList } from "../bytes/int_list.ts";
import { Interner } from "../bytes/interner.ts";
import type { LeafType, ValueEncoding } from "./schema.ts";

/** A reader that wants one page must fetch the whole dictionary, so it is kept small. */
const MAX_DICTIONARY_BYTES = 2 << 20;
/** Values are no longer looked up once this many were distinct and hardly any repeated. */
const TRIAL_ENTRIES = 20_000;

const number = new DataView(new ArrayBuffer(16));

/** The non-null values of one column: entries already in Parquet's PLAIN form, and each value's entry. */
export class Values {
  readonly entries: Interner;
  readonly codes = new IntList();
  #isInterning: boolean;

  constructor(readonly type: LeafType, readonly encoding: ValueEncoding) {
    this.entries = new Interner(type === "text" || type === "binary" ? 4 : 0);
    this.#isInterning = encoding === "auto";
  }

  /** Stores bytes without adding them as a value, and returns their code. `source` needs slack after them. */
  store(source: DataView, start: number, length: number): number {
    const entries = this.entries;
    if (!this.#isInterning) return entries.append(source, start, length);
    const code = entries.intern(source, start, length);
    if (code === TRIAL_ENTRIES && this.codes.length < 1.1 * code || entries.store.length > MAX_DICTIONARY_BYTES) {
      this.#isInterning = false;
    }
    return code;
  }

  /** Like `store`. An integer must be a safe one. */
  storeNumber(value: number): number {
    if (this.type === "double") {
      number.setFloat64(0, value, true);
    } else {
      number.setInt32(0, value | 0, true);
      number.setInt32(4, Math.floor(value / 2 ** 32), true);
    }
    return this.store(number, 0, 8);
  }

  numberAt(code: number): number {
    const view = this.entries.store.view, start = 8 * code;
    if (this.type === "double") return view.getFloat64(start, true);
    return view.getInt32(start + 4, true) * 2 ** 32 + view.getUint32(start, true);
  }

  /** A dictionary pays when the entries repeat. */
  get wantsDictionary(): boolean {
    return this.#isInterning && 1.25 * this.entries.size < this.codes.length;
  }

  clear(): void {
    this.entries.clear();
    this.codes.length = 0;
    this.#isInterning = this.encoding === "auto";
  }
}
