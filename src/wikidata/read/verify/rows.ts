/** Checks the rows of one series: their order, their key, and that their ids are entities. */
import { type Bitmap, createBitmap, hasBit, setBit } from "../../../bytes/bitmap.ts";
import { bufferOf, ByteBuffer, sameBytes, textOf } from "../../../bytes/byte_buffer.ts";
import { ColumnReader } from "../../../parquet/read/column_reader.ts";
import type { ParquetFile } from "../../../parquet/read/parquet_file.ts";
import { counted } from "../../../work/units.ts";
import { ID_LETTERS, ID_NUMBERS, NOT_AN_ID, parseId } from "../../entity_id.ts";
import { CLAIMS_LABELS, ENTITIES } from "../../schema.ts";
import { datasetName, type EntitySet } from "../../sets.ts";
import { isMap } from "../dump_shape.ts";
import type { Series } from "../source.ts";
import { Cases } from "./problems.ts";

/** The ids in each set's `entities`. */
export type KnownIds = Map<EntitySet, Bitmap>;

const COLUMNS = new Map<string, ColumnReader>();

export class RowCheck {
  /** The last value of the sort column, which carries over from one file to the next. */
  private readonly last = new ByteBuffer();
  private readonly ids: Bitmap | undefined;
  private readonly otherIds: Bitmap[];
  private found = new Map<string, Cases>();

  /** Checking `entities` adds to `known`. With `decodesAll`, the columns that are not looked at must decode too. */
  constructor(private readonly series: Series, known: KnownIds, private readonly decodesAll: boolean) {
    this.otherIds = [...known.values()];
    if (series.table === ENTITIES) known.set(series.set, createBitmap(ID_LETTERS.length * ID_NUMBERS));
    this.ids = known.get(series.set);
  }

  /** The problems of the series' next file. */
  async check(file: ParquetFile): Promise<string[]> {
    const { sortedBy, keyedBy } = this.series.table;
    const columnOf = (name: string): ColumnReader => COLUMNS.getOrInsertComputed(name, () => new ColumnReader(name));
    const columns = file.footer.leaves.map(({ name }) => name)
      .filter((name) => this.decodesAll || name === sortedBy || name === keyedBy).map(columnOf);
    this.found = new Map();
    for (const group of file.groups()) {
      await group.read(columns, { from: 0, to: group.rows }, () => {
        this.checkSorted(columnOf(sortedBy!), group.rows);
        if (keyedBy) this.checkKey(columnOf(keyedBy), group.rows);
      });
    }
    return [...this.found].map(([problem, cases]) => `${counted(cases.count, "row")} ${problem}: ${cases}`);
  }

  private checkSorted(column: ColumnReader, rows: number): void {
    const { last, series: { table } } = this, { data, starts, ends } = column;
    const mayRepeat = table === CLAIMS_LABELS || isMap(table) && table.holdsLists;
    for (let row = 0; row < rows; row++) {
      const code = column.next();
      if (code < 0) {
        this.note(`with no ${column.name}`, column, code);
        continue;
      }
      const order = compare(data.bytes, starts[code], ends[code], last);
      if (order < 0) this.note("out of order", column, code, last);
      if (order === 0 && !mayRepeat) this.note("with a repeated id", column, code);
      if (table !== CLAIMS_LABELS) this.checkId(column, code);
      last.length = 0;
      last.appendFrom(data.view, starts[code], ends[code]);
    }
  }

  private checkId(column: ColumnReader, code: number): void {
    const { ids, series: { set, table } } = this,
      id = parseId(column.data.bytes, column.starts[code], column.ends[code]);
    if (id === NOT_AN_ID) return this.note("with an invalid id", column, code);
    if (table === ENTITIES) {
      setBit(ids!, id);
      if (this.otherIds.some((other) => hasBit(other, id))) this.note("with an id that is in both sets", column, code);
    } else if (ids && !hasBit(ids, id)) {
      this.note(`with an id that is not in ${datasetName(set, ENTITIES)}`, column, code);
    }
  }

  private checkKey(column: ColumnReader, rows: number): void {
    const key = bufferOf(this.series.key), { data, starts, ends } = column;
    for (let row = 0; row < rows; row++) {
      const code = column.next(), isLongAsKey = code >= 0 && ends[code] - starts[code] === key.length;
      if (isLongAsKey && sameBytes(data.view, starts[code], key.view, 0, key.length)) continue;
      this.note(`of another ${column.name}`, column, code);
    }
  }

  private note(problem: string, column: ColumnReader, code: number, before?: ByteBuffer): void {
    this.found.getOrInsertComputed(problem, () => new Cases()).add(() =>
      (column.text(code)?.slice(0, 80) ?? "null") + (before ? ` after ${textOf(before.bytes, 0, before.length)}` : "")
    );
  }
}

/** Negative if the bytes come before `other`. */
function compare(bytes: Uint8Array, start: number, end: number, other: ByteBuffer): number {
  const shorter = Math.min(end - start, other.length);
  for (let i = 0; i < shorter; i++) if (bytes[start + i] !== other.bytes[i]) return bytes[start + i] - other.bytes[i];
  return end - start - other.length;
}
