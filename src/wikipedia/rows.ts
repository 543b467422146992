/** Fills the rows of one table. */
import { bufferOf, ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Column } from "../parquet/column.ts";
import { type RowGroup, RowGroupBuilder } from "../parquet/row_group.ts";
import { MIB } from "../work/units.ts";
import { setText } from "./scanning.ts";
import { type ColumnName, fieldsOf, type TableName } from "./tables.ts";

const GROUP_ROWS = 1 << 17;
const GROUP_TEXT_BYTES = 8 * MIB;

/** A column that a row puts nothing in is null. */
export class Rows<Table extends TableName> {
  readonly columns: Record<ColumnName<Table>, Column>;
  private readonly builder: RowGroupBuilder;
  private readonly texts: ByteBuffer | undefined;

  constructor(table: Table, public emit: (group: RowGroup) => void) {
    const fields = fieldsOf(table), builder = this.builder = new RowGroupBuilder({ fields });
    const columns = Object.fromEntries(fields.map(({ name }) => [name, builder.column(name)]));
    this.columns = columns as typeof this.columns;
    this.texts = columns.text?.entries.buffer;
  }

  startRow(): void {
    if (this.builder.rows === GROUP_ROWS || (this.texts?.length ?? 0) > GROUP_TEXT_BYTES) this.flush();
    this.builder.startRow();
  }

  flush(): void {
    if (this.builder.rows > 0) this.emit(this.builder.finish());
  }
}

/** NaN is null. */
export function putNumber(column: Column, value: number): void {
  if (!Number.isNaN(value)) column.add(column.storeNumber(value));
}

/** For a number that is often the same as in the row before, and is then stored once. Not for negative ones. */
export function putRepeated(column: Column, value: number): void {
  const { size, buffer } = column.entries;
  const isSame = size > 0 && buffer.view.getUint32(8 * (size - 1), true) === value;
  column.add(isSame ? size - 1 : column.storeNumber(value));
}

export function putBytes(column: Column, source: DataView, start: number, end: number): void {
  column.add(column.entries.add(source, start, end - start | 0));
}

export function putBuffer(column: Column, { view, length }: ByteBuffer): void {
  putBytes(column, view, 0, length);
}

const scratch = new ByteBuffer();

export function putText(column: Column, text: string): void {
  putBuffer(column, setText(scratch, text));
}

const words = new Map<string, ByteBuffer>();

/** For a text that comes from a short list. */
export function putWord(column: Column, word: string): void {
  putBuffer(column, words.get(word) ?? words.set(word, bufferOf(word)).get(word)!);
}
