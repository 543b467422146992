import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { textOf } from "../../bytes/byte_buffer.ts";
import type { ColumnReader, PackedRows } from "./column_reader.ts";
import type { ChunkInfo, Leaf } from "./footer.ts";
import type { ParquetFile } from "./parquet_file.ts";
import { DamagedError, decoding, type Extent, readExtents } from "./random_file.ts";
import { readerOf } from "./thrift.ts";

/** The rows from `from` up to `to`, counted within their row group. */
export interface RowRange {
  from: number;
  to: number;
}

export type Bounds = Pick<ChunkInfo, "min" | "max">;

interface Chunk extends ChunkInfo {
  leaf: Leaf;
  /** Where each data page starts, once the offset index is read. */
  pages?: { offset: number; firstRow: number }[];
}

/** Reads any rows of one row group, from just the pages that hold them. */
export class GroupReader {
  private readonly chunks = new Map<string, Chunk>();

  constructor(readonly file: ParquetFile, private readonly index: number, readonly rows: number) {}

  /** Loads the rows into `columns`, and has `use` take them all before anything else can use those columns. */
  async read<Result>(columns: ColumnReader[], range: RowRange, use: () => Result): Promise<Result> {
    const packed = await this.fetch(columns.map(({ name }) => this.chunk(name)), range), file = this.file.bytes;
    columns.forEach((column, i) => decoding(file, `column ${column.name}`, () => column.load(packed[i])));
    return use();
  }

  bounds(name: string): Bounds {
    return this.chunk(name);
  }

  /** The rows of each page of a text column, with the bounds of its values. Without an index the group is one page. */
  async pageBounds(name: string): Promise<(RowRange & Bounds)[]> {
    const chunk = this.chunk(name), file = this.file.bytes;
    if (!chunk.columnIndex || !chunk.offsetIndex) return [{ from: 0, to: this.rows, min: chunk.min, max: chunk.max }];
    const [[index]] = await Promise.all([readExtents(file, [chunk.columnIndex]), this.locatePages([chunk])]);
    return decoding(file, "its page index", () => {
      const { field_2: mins, field_3: maxes } = deserializeTCompactProtocol(readerOf(index));
      return chunk.pages!.map(({ firstRow }, page, pages) => ({
        from: firstRow,
        to: pages[page + 1]?.firstRow ?? this.rows,
        min: textOf(mins[page], 0, Infinity),
        max: textOf(maxes[page], 0, Infinity),
      }));
    });
  }

  private chunk(name: string): Chunk {
    return this.chunks.getOrInsertComputed(name, () => {
      const { file } = this, leaf = file.leaf(name);
      return { leaf, ...decoding(file.bytes, "its footer", () => file.footer.chunk(this.index, leaf)) };
    });
  }

  private async fetch(chunks: Chunk[], { from, to }: RowRange): Promise<PackedRows[]> {
    if (to - from < this.rows) await this.locatePages(chunks);
    const plans = chunks.map((chunk) => planPages(chunk, { from, to }));
    const pieces = await readExtents(this.file.bytes, plans.flatMap(({ extents }) => extents));
    return plans.map(({ extents, firstRow }, i) => {
      const { leaf, codec } = chunks[i];
      return { leaf, codec, pieces: pieces.splice(0, extents.length), skip: from - firstRow, rows: to - from };
    });
  }

  private async locatePages(chunks: Chunk[]): Promise<void> {
    const unread = chunks.filter(({ pages, offsetIndex }) => offsetIndex && !pages), file = this.file.bytes;
    const indexes = await readExtents(file, unread.map(({ offsetIndex }) => offsetIndex!));
    unread.forEach((chunk, i) => {
      chunk.pages = decoding(file, "its page index", () =>
        deserializeTCompactProtocol(readerOf(indexes[i])).field_1
          .map((page: Record<string, bigint>) => ({ offset: Number(page.field_1), firstRow: Number(page.field_3) })));
      const rows = [...chunk.pages!.map(({ firstRow }) => firstRow), this.rows];
      if (rows.every((row, page) => page === 0 ? row === 0 : row >= rows[page - 1])) return;
      throw new DamagedError(file, "its page index is out of order");
    });
  }
}

/** The dictionary, which is whatever precedes the first data page, and the pages that hold the rows. */
function planPages({ offset, length, pages }: Chunk, { from, to }: RowRange): { extents: Extent[]; firstRow: number } {
  if (!pages) return { extents: [{ offset, length }], firstRow: 0 };
  const first = pages.findLast(({ firstRow }) => firstRow <= from)!;
  const end = pages.find(({ firstRow }) => firstRow >= to)?.offset ?? offset + length;
  const extents = [{ offset, length: pages[0].offset - offset }, { offset: first.offset, length: end - first.offset }];
  return { extents: extents.filter(({ length }) => length > 0), firstRow: first.firstRow };
}
