import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { ColumnReader } from "../../parquet/read/column_reader.ts";
import type { GroupReader, RowRange } from "../../parquet/read/group_reader.ts";
import { DamagedError } from "../../parquet/read/random_file.ts";
import { NOT_AN_ID, parseId, SORT_KEYS, sortKey } from "../entity_id.ts";
import type { RowWriter } from "./row_writer.ts";
import type { Series } from "./source.ts";

/** Rows to read together. */
export interface Slice extends RowRange {
  group: GroupReader;
  /** The sort key of the id that they all have, where a search has told it. That saves reading its page again. */
  id?: number;
}

/** The id of a cursor that has no rows left. */
export const ENDED = SORT_KEYS;

/** Goes through some rows of a series. It holds one slice at a time, as JSON, and no open file. */
export class Cursor {
  /** The sort key of the current row's id. */
  id = -1;
  /** The current row's members lie in here from `start` to `end`, each after a comma. */
  readonly json = new ByteBuffer();
  start = 0;
  end = 0;

  private row = 0;
  private rows = 0;
  private ids = new Float64Array(0);
  private ends = new Int32Array(0);
  private readonly keys: (string | undefined)[] = [];

  constructor(
    readonly series: Series,
    private readonly slices: AsyncIterator<Slice>,
    private readonly writer: RowWriter,
  ) {}

  /** What the current row is filed under in its entity's map. */
  get key(): string | undefined {
    return this.series.table.keyedBy ? this.series.key : this.keys[this.row];
  }

  /** Moves to the next row, or tells that it takes a `load` to do so. */
  step(): boolean {
    if (++this.row >= this.rows) return false;
    this.id = this.ids[this.row];
    this.start = this.end;
    this.end = this.ends[this.row];
    return true;
  }

  async load(): Promise<void> {
    const { done, value: slice } = await this.slices.next(), { writer } = this;
    if (done) return void (this.id = ENDED);
    const rows = this.rows = slice.to - slice.from, { id } = slice;
    const problem = await slice.group.read(
      id === undefined ? [writer.id, ...writer.columns] : writer.columns,
      slice,
      () => {
        if (rows > this.ids.length) [this.ids, this.ends] = [new Float64Array(rows), new Int32Array(rows)];
        if (id !== undefined) this.ids.fill(id);
        return (id === undefined ? this.readIds(writer.id) : undefined) ?? this.writeRows();
      },
    );
    if (problem) throw new DamagedError(slice.group.file.bytes, problem);
    this.row = -1;
    this.end = 0;
    this.step();
  }

  // These two return what is wrong with the rows, if anything.

  private readIds(column: ColumnReader): string | undefined {
    const { ids, rows } = this, { data: { bytes }, starts, ends } = column;
    for (let row = 0, previous = this.id, previousCode = -1; row < rows; row++) {
      const code = column.next();
      if (code < 0) return "a row has no id";
      if (code !== previousCode) {
        if (parseId(bytes, starts[code], ends[code]) === NOT_AN_ID) return "a row has no valid id";
        const id = sortKey(bytes, starts[code], ends[code]);
        if (id < previous) return `its rows are out of order at ${column.text(code)}`;
        previous = id;
        previousCode = code;
      }
      ids[row] = previous;
    }
  }

  private writeRows(): string | undefined {
    const { ends, json, keys, rows, writer } = this, { filedBy } = writer;
    const keysByCode = new Map<number, string | undefined>();
    const keyOf = (code: number): string | undefined => filedBy!.text(code);
    json.length = 0;
    writer.begin();
    for (let row = 0; row < rows; row++) {
      if (filedBy) keys[row] = keysByCode.getOrInsertComputed(filedBy.next(), keyOf);
      writer.write(json);
      ends[row] = json.length;
    }
    if (!writer.isAtEnd) return "its columns do not line up";
  }
}
