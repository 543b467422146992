import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Entries } from "../bytes/entries.ts";
import { boundsOf, boundValue } from "./bounds.ts";
import type { Column } from "./column.ts";
import { useDictionary } from "./dictionary.ts";
import type { Definition, Slots } from "./levels.ts";
import { type PageExtent, writeDataPage, writeDictionaryPage } from "./page.ts";
import { appendLevels, type PageEncoding, VALUE_WRITERS } from "./page_body.ts";
import type { LeafType } from "./schema.ts";

/** Roughly what a page holds before compression. */
const PAGE_BYTES = 256 << 10;

/** The least and greatest value, absent where all are null. */
export interface Range {
  min?: string | number | Uint8Array;
  max?: string | number | Uint8Array;
}

export interface DataPage extends PageExtent, Range {
  firstRow: number;
  nulls: number;
}

/** What a file's footer and page index need to know of an encoded column chunk. */
export interface ColumnChunk extends Range {
  encoding: PageEncoding;
  slots: number;
  dictionary?: PageExtent;
  pages: DataPage[];
}

/** Is shown each column's values as they are encoded: all of them, and mostly without repeats. */
export type Inspector = (column: Column, values: Entries) => void;

export interface Leaf {
  column: Column;
  slots: Slots;
  definition: Definition;
  isSorted: boolean;
  inspect?: Inspector;
}

const body = new ByteBuffer(2 * PAGE_BYTES);

/** Appends the column's pages to `out`. Pages start at rows, as the page index demands. */
export function encodeColumn(out: ByteWriter, leaf: Leaf): ColumnChunk {
  const { column, slots, definition, isSorted } = leaf;
  const { count } = column, type = column.place.field.type as LeafType;
  const distinct = column.encoding === "auto" ? useDictionary(column) : undefined, entries = distinct ?? column.entries;
  leaf.inspect?.(column, entries);
  const dictionary = distinct && writeDictionaryPage(out, distinct.buffer.contents(), distinct.size);
  const encoding = distinct
    ? "RLE_DICTIONARY"
    : column.encoding === "delta" && count > 0
    ? "DELTA_BYTE_ARRAY"
    : "PLAIN";

  const rows = slots.ofRow.length - 1;
  const valueBytes = count * (dictionary ? 2 : entries.buffer.length / Math.max(1, entries.size));
  const rowsPerPage = Math.ceil(rows / Math.ceil((valueBytes + slots.count / 2) / PAGE_BYTES));
  const pages: DataPage[] = [], extremes: number[] = [];
  for (let firstRow = 0, firstValue = 0; firstRow < rows; firstRow += rowsPerPage) {
    const start = slots.ofRow[firstRow], end = slots.ofRow[Math.min(rows, firstRow + rowsPerPage)];
    const pageCodes = column.codes(firstValue, valuesBefore(end, column, slots));
    firstValue += pageCodes.length;

    body.length = 0;
    appendLevels(body, slots.repetition, start, end, slots.maxRepetition);
    appendLevels(body, definition.levels, start, end, definition.max);
    VALUE_WRITERS[encoding](body, entries, pageCodes);
    const extent = writeDataPage(out, body.contents(), end - start, encoding);

    const bounds = isSorted
      ? [pageCodes[0], pageCodes.at(-1)!]
      : pageCodes.length
      ? boundsOf(type, entries, pageCodes)
      : [];
    extremes.push(...bounds);
    pages.push({ ...extent, ...rangeOf(type, entries, bounds), firstRow, nulls: end - start - pageCodes.length });
  }
  const { min, max } = pages.length === 1
    ? pages[0]
    : rangeOf(type, entries, extremes.length ? boundsOf(type, entries, Int32Array.from(extremes)) : []);
  return { encoding, slots: slots.count, dictionary, pages, min, max };
}

function rangeOf(type: LeafType, entries: Entries, bounds: number[]): Range {
  if (bounds.length === 0) return {};
  return { min: boundValue(type, entries, bounds[0], "min"), max: boundValue(type, entries, bounds[1], "max") };
}

function valuesBefore(slot: number, column: Column, slots: Slots): number {
  let low = 0, high = column.count;
  while (low < high) {
    const middle = low + high >> 1;
    if (slots.ofElement[column.ownerOf(middle)] < slot) low = middle + 1;
    else high = middle;
  }
  return low;
}
