import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { boundsOf, boundValue } from "./bounds.ts";
import type { Column } from "./column.ts";
import type { Definition, Slots } from "./levels.ts";
import { type PageExtent, writeDataPage, writeDictionaryPage } from "./page.ts";
import { appendLevels, type PageEncoding, VALUE_WRITERS } from "./page_body.ts";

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

export interface Leaf {
  column: Column;
  slots: Slots;
  definition: Definition;
  isSorted: boolean;
}

const body = new ByteBuffer(2 * PAGE_BYTES);

/** Appends the column's pages to `out`. Pages start at rows, as the page index demands. */
export function encodeColumn(out: ByteWriter, { column, slots, definition, isSorted }: Leaf): ColumnChunk {
  const { entries, codes, count } = column;
  const encoding = encodingOf(column);
  const dictionary = encoding === "RLE_DICTIONARY"
    ? writeDictionaryPage(out, entries.contents(), entries.size)
    : undefined;

  const rows = slots.ofRow.length - 1;
  const valueBytes = count * (dictionary ? 2 : entries.length / Math.max(1, entries.size));
  const rowsPerPage = Math.ceil(rows / Math.ceil((valueBytes + slots.count / 2) / PAGE_BYTES));
  const pages: DataPage[] = [], extremes: number[] = [];
  for (let firstRow = 0, firstValue = 0; firstRow < rows; firstRow += rowsPerPage) {
    const start = slots.ofRow[firstRow], end = slots.ofRow[Math.min(rows, firstRow + rowsPerPage)];
    const pageCodes = codes.subarray(firstValue, valuesBefore(end, column, slots));
    firstValue += pageCodes.length;

    body.length = 0;
    appendLevels(body, slots.repetition, start, end, slots.maxRepetition);
    appendLevels(body, definition.levels, start, end, definition.max);
    VALUE_WRITERS[encoding](body, entries, pageCodes);
    const extent = writeDataPage(out, body.contents(), end - start, encoding);

    const bounds = isSorted ? [pageCodes[0], pageCodes.at(-1)!] : pageCodes.length ? boundsOf(column, pageCodes) : [];
    extremes.push(...bounds);
    pages.push({ ...extent, ...rangeOf(column, bounds), firstRow, nulls: end - start - pageCodes.length });
  }
  const { min, max } = pages.length === 1
    ? pages[0]
    : rangeOf(column, extremes.length ? boundsOf(column, Int32Array.from(extremes)) : []);
  return { encoding, slots: slots.count, dictionary, pages, min, max };
}

function encodingOf(column: Column): PageEncoding {
  if (column.wantsDictionary) return "RLE_DICTIONARY";
  return column.encoding === "delta" && column.count > 0 ? "DELTA_BYTE_ARRAY" : "PLAIN";
}

function rangeOf(column: Column, bounds: number[]): Range {
  if (bounds.length === 0) return {};
  return { min: boundValue(column, bounds[0], "min"), max: boundValue(column, bounds[1], "max") };
}

function valuesBefore(slot: number, { owners, count }: Column, slots: Slots): number {
  let low = 0, high = count;
  while (low < high) {
    const middle = low + high >> 1;
    if (slots.ofElement[owners[middle]] < slot) low = middle + 1;
    else high = middle;
  }
  return low;
}
