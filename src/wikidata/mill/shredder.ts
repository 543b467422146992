import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { Column } from "../../parquet/column.ts";
import type { Inspector } from "../../parquet/column_chunk.ts";
import { type RowGroup, RowGroupBuilder } from "../../parquet/row_group.ts";
import type { Table, TableField } from "../schema.ts";
import { TOKEN } from "../tape.ts";

const { FIRST_WORD, LONG_TEXT, ROW } = TOKEN;
const TEXT = 0, NUMBER = 1, LIST = 2;
const WORDS_PER_COLUMN = LONG_TEXT - FIRST_WORD;
const NOT_STORED = -1;

/** Deals the tokens of records out to the columns of a row group. */
export class Shredder {
  readonly builder: RowGroupBuilder;
  /** The size of the records added since the last row group. */
  bytes = 0;
  private readonly kinds: Uint8Array;
  private readonly subject: Column | undefined;
  private readonly keyColumn: Column | undefined;
  /** Words and the key are stored in their columns once for each row group, when first met. */
  private readonly wordCodes: Int32Array;
  private keyCode = NOT_STORED;

  constructor(readonly table: Table) {
    const { columns } = this.builder = new RowGroupBuilder(table);
    this.kinds = Uint8Array.from(
      columns,
      ({ place: { field: { type } } }) => type === "text" ? TEXT : type === "list" ? LIST : NUMBER,
    );
    this.wordCodes = new Int32Array(columns.length * WORDS_PER_COLUMN).fill(NOT_STORED);
    this.subject = columns.find((column) => fieldOf(column).from === "subject");
    this.keyColumn = table.keyedBy ? this.builder.column(table.keyedBy) : undefined;
  }

  add(key: string, id: ByteBuffer, tape: ByteBuffer, start: number, end: number): void {
    const { bytes, view } = tape, builder = this.builder, columns = builder.columns, kinds = this.kinds;
    const subject = this.subject, keyColumn = this.keyColumn;
    this.bytes += end - start;
    let idCode = NOT_STORED;
    if (subject !== undefined) {
      idCode = subject.entries.add(id.view, 0, id.length);
    }
    if (keyColumn !== undefined && this.keyCode === NOT_STORED) this.keyCode = keyColumn.storeText(key);

    for (let position = start | 0; position < end;) {
      const tag = bytes[position++], column = columns[tag];
      if (tag === ROW) {
        builder.startRow();
        if (subject !== undefined) subject.add(idCode);
        if (keyColumn !== undefined) keyColumn.add(this.keyCode);
        continue;
      }
      let code = 0;
      if (kinds[tag] === TEXT) {
        let length = bytes[position++];
        if (length >= FIRST_WORD && length !== LONG_TEXT) {
          code = this.wordCodes[tag * WORDS_PER_COLUMN + length - FIRST_WORD];
          if (code === NOT_STORED) code = this.storeWord(tag, length - FIRST_WORD);
        } else {
          if (length === LONG_TEXT) length = view.getInt32((position += 4) - 4, true);
          code = column.entries.add(view, position, length);
          position = position + length | 0;
        }
      } else if (kinds[tag] === NUMBER) {
        code = column.storeNumber(view.getFloat64(position, true));
        position = position + 8 | 0;
      }
      column.add(code);
    }
  }

  finish(inspect: Inspector): RowGroup {
    this.bytes = 0;
    this.wordCodes.fill(NOT_STORED);
    this.keyCode = NOT_STORED;
    return this.builder.finish(inspect);
  }

  private storeWord(tag: number, word: number): number {
    const column = this.builder.columns[tag];
    return this.wordCodes[tag * WORDS_PER_COLUMN + word] = column.storeText(fieldOf(column).words![word]);
  }
}

export function fieldOf(column: Column): TableField {
  return column.place.field as TableField;
}
