import { bufferOf, ByteBuffer } from "../../bytes/byte_buffer.ts";
import { type Column, type RowGroup, RowGroupBuilder } from "../../parquet/row_group.ts";
import { spellId } from "../entity_id.ts";
import type { Table, TableField } from "../schema.ts";
import { FIRST_WORD, LONG_TEXT, ROW } from "../tape.ts";

const TEXT = 0, NUMBER = 1, LIST = 2;
const WORDS_PER_COLUMN = LONG_TEXT - FIRST_WORD;
const NOT_STORED = -1;

/** Deals the tokens of records out to the columns of a row group. */
export class Shredder {
  readonly builder: RowGroupBuilder;
  /** The size of the records added since the last row group. */
  bytes = 0;
  readonly #kinds: Uint8Array;
  readonly #subject: Column | undefined;
  readonly #keyColumn: Column | undefined;
  readonly #id = new ByteBuffer();
  /** Words and the key are stored in their columns once for each row group, when first met. */
  readonly #wordCodes: Int32Array;
  #keyCode = NOT_STORED;

  constructor(readonly table: Table) {
    const { columns } = this.builder = new RowGroupBuilder(table);
    this.#kinds = Uint8Array.from(
      columns,
      ({ place: { field: { type } } }) => type === "text" ? TEXT : type === "list" ? LIST : NUMBER,
    );
    this.#wordCodes = new Int32Array(columns.length * WORDS_PER_COLUMN).fill(NOT_STORED);
    this.#subject = columns.find((column) => fieldOf(column).from === "subject");
    this.#keyColumn = table.keyedBy ? this.builder.column(table.keyedBy) : undefined;
  }

  add(key: string, id: number, tape: ByteBuffer, start: number, end: number): void {
    const { bytes, view } = tape, builder = this.builder, columns = builder.columns, kinds = this.#kinds;
    const subject = this.#subject, keyColumn = this.#keyColumn;
    this.bytes += end - start;
    let idCode = NOT_STORED;
    if (subject) {
      spellId(id, this.#id);
      idCode = subject.values.store(this.#id.view, 0, this.#id.length);
    }
    if (keyColumn && this.#keyCode === NOT_STORED) this.#keyCode = storeText(keyColumn, key);

    for (let position = start; position < end;) {
      const tag = bytes[position++], column = columns[tag];
      if (tag === ROW) {
        builder.startRow();
        subject?.add(idCode);
        keyColumn?.add(this.#keyCode);
      } else if (kinds[tag] === TEXT) {
        let length = bytes[position++];
        if (length === LONG_TEXT) {
          length = view.getInt32(position, true);
          position += 4;
        } else if (length >= FIRST_WORD) {
          column.add(this.#wordCode(tag, length - FIRST_WORD));
          continue;
        }
        column.addBytes(view, position, length);
        position += length;
      } else if (kinds[tag] === LIST) {
        column.open();
      } else {
        column.addNumber(view.getFloat64(position, true));
        position += 8;
      }
    }
  }

  finish(): RowGroup {
    this.bytes = 0;
    this.#wordCodes.fill(NOT_STORED);
    this.#keyCode = NOT_STORED;
    return this.builder.finish();
  }

  #wordCode(tag: number, word: number): number {
    const slot = tag * WORDS_PER_COLUMN + word;
    if (this.#wordCodes[slot] === NOT_STORED) {
      const column = this.builder.columns[tag];
      this.#wordCodes[slot] = storeText(column, fieldOf(column).words![word]);
    }
    return this.#wordCodes[slot];
  }
}

export function fieldOf(column: Column): TableField {
  return column.place.field as TableField;
}

export function storeText(column: Column, text: string): number {
  const { view, length } = bufferOf(text);
  return column.values.store(view, 0, length);
}
