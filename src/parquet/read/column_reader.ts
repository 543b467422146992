import type { CompressionCodec } from "hyparquet";
import { deltaBinaryUnpack } from "hyparquet/src/delta.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import type { DataReader } from "hyparquet/src/types.js";
import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { bitWidth } from "../hybrid.ts";
import type { Leaf } from "./footer.ts";
import { readHybrid } from "./hybrid.ts";
import { type Page, unpackPages } from "./pages.ts";

/** The bytes that hold some rows of a column. */
export interface PackedRows {
  leaf: Leaf;
  codec: CompressionCodec;
  /** Whole pages: the dictionary if there is one, then data. */
  pieces: Uint8Array[];
  /** How many rows of the data come before the wanted ones, and how many those are. */
  skip: number;
  rows: number;
}

const NONE = new Int32Array(0), NO_LEVELS = new Uint8Array(0);

/**
 * Steps through the rows of one column. Values stay bytes, where the library would make a string or a BigInt of each.
 * Its memory is used again by each `load`.
 */
export class ColumnReader {
  /** Pages as they were unpacked. A value's code leads, by `starts` and `ends`, to its bytes in here. */
  readonly data = new ByteBuffer();
  starts: Int32Array = NONE;
  ends: Int32Array = NONE;
  /** By slot: a value, or a null or an empty list where one would be. After the last, a new row seems to start. */
  definitions: Uint8Array = NO_LEVELS;
  repetitions: Uint8Array = NO_LEVELS;
  /** As in the column's `Leaf`. */
  defined = 0;
  lists: number[] = [];
  slot = 0;
  /** The slot after the wanted rows. */
  end = 0;

  private codes: Int32Array = NONE;
  private value = 0;
  private slots = 0;
  private values = 0;
  private entries = 0;

  constructor(readonly name: string) {}

  load({ leaf, codec, pieces, skip, rows }: PackedRows): void {
    this.data.length =
      this.slots =
      this.values =
      this.entries =
        0;
    this.defined = leaf.defined;
    this.lists = leaf.lists;
    // Outside lists a slot is a row, so decoding can stop with the last that is wanted.
    const wanted = leaf.lists.length === 0 ? skip + rows : Infinity;
    for (const piece of pieces) {
      for (const page of unpackPages(piece, codec, leaf, this.data)) {
        if (page.isDictionary) this.addPlain(page.values, page.slots, leaf);
        else if (this.slots < wanted) this.addPage(page, Math.min(page.slots, wanted - this.slots), leaf);
      }
    }
    this.slot = this.slotAfter(0, skip);
    this.end = this.slotAfter(this.slot, rows);
    this.value = this.countValues(0, this.slot);
  }

  /** Moves on by a slot, and returns the code of its value, or -1 if it has none. */
  next(): number {
    return this.definitions[this.slot++] === this.defined ? this.codes[this.value++] : -1;
  }

  /** For a caller that follows the levels itself: the code of the next value, whichever slot it is in. */
  nextValue(): number {
    return this.codes[this.value++];
  }

  get hasValues(): boolean {
    return this.value < this.values;
  }

  peek(): number {
    return this.definitions[this.slot] === this.defined ? this.codes[this.value] : -1;
  }

  text(code: number): string | undefined {
    return code < 0 ? undefined : textOf(this.data.bytes, this.starts[code], this.ends[code]);
  }

  /** Exact up to 2^53. */
  integer(code: number): number {
    const start = this.starts[code], view = this.data.view;
    return view.getInt32(start + 4, true) * 2 ** 32 + view.getUint32(start, true);
  }

  double(code: number): number {
    return this.data.view.getFloat64(this.starts[code], true);
  }

  private slotAfter(slot: number, rows: number): number {
    const { repetitions, slots } = this;
    if (this.lists.length === 0) slot += rows;
    else while (rows > 0 && ++slot <= slots) rows -= +(repetitions[slot] === 0);
    if (slot > slots) throw new Error("it has too few rows");
    return slot;
  }

  private countValues(from: number, to: number): number {
    const { definitions, defined } = this;
    let count = 0;
    for (let slot = from; slot < to; slot++) count += +(definitions[slot] === defined);
    return count;
  }

  private addPage(page: Page, slots: number, leaf: Leaf): void {
    const from = this.slots, to = this.slots += slots, view = this.data.view;
    this.definitions = withRoom(this.definitions, to);
    if (leaf.defined === 0) this.definitions.fill(0, from, to);
    else readHybrid({ view, offset: page.definitions }, bitWidth(leaf.defined), this.definitions, from, to);
    if (leaf.lists.length > 0) {
      this.repetitions = withRoom(this.repetitions, to + 1);
      readHybrid({ view, offset: page.repetitions }, bitWidth(leaf.lists.length), this.repetitions, from, to);
      this.repetitions[to] = 0;
    }

    const first = this.values, count = this.countValues(from, to), firstEntry = this.entries;
    if (count === 0) return;
    const codes = this.codes = withRoom(this.codes, this.values += count);
    if (page.encoding === "RLE_DICTIONARY" || page.encoding === "PLAIN_DICTIONARY") {
      readHybrid({ view, offset: page.values + 1 }, view.getUint8(page.values), codes, first, first + count);
      for (let i = first; i < first + count; i++) if (codes[i] >= firstEntry) throw new Error("a code has no value");
      return;
    }
    if (page.encoding === "PLAIN") this.addPlain(page.values, count, leaf);
    else if (page.encoding === "DELTA_BYTE_ARRAY") this.addDelta(page.values, count);
    else throw new Error(`it is encoded as ${page.encoding}, which wikimill does not read`);
    for (let i = 0; i < count; i++) codes[first + i] = firstEntry + i;
  }

  private addEntries(count: number): number {
    this.starts = withRoom(this.starts, this.entries += count);
    this.ends = withRoom(this.ends, this.entries);
    return this.entries - count;
  }

  private addPlain(position: number, count: number, { type }: Leaf): void {
    const first = this.addEntries(count), { starts, ends, data: { view } } = this;
    const isText = type === "BYTE_ARRAY", width = type === "INT32" ? 4 : 8;
    for (let entry = first; entry < first + count; entry++) {
      starts[entry] = isText ? position + 4 : position;
      ends[entry] = position += isText ? 4 + view.getUint32(position, true) : width;
    }
    if (position > this.data.length) throw new Error("a value runs past its page");
  }

  /** Each string is the start of the one before, and a rest. They are spelled out after the page. */
  private addDelta(position: number, count: number): void {
    const data = this.data, reader = { view: data.view, offset: position }, pageEnd = data.length;
    const [shared, rests] = [readLengths(reader), readLengths(reader)], first = this.addEntries(count);
    for (let i = 0, rest = reader.offset, previous = pageEnd; i < count; rest += rests[i++]) {
      const start = data.length;
      if (!(shared[i] >>> 0 <= start - previous && rests[i] >>> 0 <= pageEnd - rest)) {
        throw new Error("a value runs past its page");
      }
      data.appendFrom(data.view, previous, previous + shared[i]);
      data.appendFrom(data.view, rest, rest + rests[i]);
      this.starts[first + i] = previous = start;
      this.ends[first + i] = data.length;
    }
  }
}

function readLengths(reader: DataReader): Int32Array {
  const header = { ...reader }, [, , count] = [readVarInt(header), readVarInt(header), readVarInt(header)];
  const lengths = new Int32Array(count);
  deltaBinaryUnpack(reader, count, lengths);
  return lengths;
}

/** `items`, or a copy of them with room for `length`. */
export function withRoom<Items extends Int32Array | Uint8Array>(items: Items, length: number): Items {
  if (length <= items.length) return items;
  const larger = new (items.constructor as new (length: number) => Items)(Math.max(length, 2 * items.length));
  larger.set(items);
  return larger;
}
