import type { Column } from "../../parquet/column.ts";
import { layoutOf } from "../../parquet/footer.ts";
import { RowGroupBuilder } from "../../parquet/row_group.ts";
import type { Schema } from "../../parquet/schema.ts";
import { MIB } from "../../work/units.ts";
import { StagedWriter } from "../staged_writer.ts";
import type { StagedFile, WorkFolder } from "../work_folder.ts";

const ROW_GROUP_BYTES = 16 * MIB;

/** A flat table that a chunk writes beside its runs. The file exists only if it has a row. */
export class SideFile implements Disposable {
  private readonly rows: RowGroupBuilder;
  private readonly columns: Record<string, Column>;
  private writer: StagedWriter | undefined;
  private pendingBytes = 0;

  constructor(private readonly folder: WorkFolder, private readonly name: string, schema: Schema) {
    this.rows = new RowGroupBuilder(schema);
    this.columns = Object.fromEntries(schema.fields.map(({ name }) => [name, this.rows.column(name)]));
  }

  finish(): StagedFile | undefined {
    if (this.rows.rows > 0) this.flush();
    return this.writer?.finish();
  }

  [Symbol.dispose](): void {
    this.writer?.file[Symbol.dispose]();
  }

  /** Bytes need slack after them in their buffer. */
  protected addRow(row: Record<string, string | number | Uint8Array | undefined>): void {
    this.rows.startRow();
    for (const name in row) {
      const value = row[name], column = this.columns[name];
      if (value === undefined) continue;
      if (typeof value === "number") column.add(column.storeNumber(value));
      else if (typeof value === "string") column.add(column.storeText(value));
      else column.add(column.entries.add(new DataView(value.buffer), value.byteOffset, value.length));
      this.pendingBytes += typeof value === "number" ? 8 : value.length + 8;
    }
    if (this.pendingBytes >= ROW_GROUP_BYTES) this.flush();
  }

  private flush(): void {
    this.writer ??= new StagedWriter(this.folder, this.name, layoutOf(this.rows.schema));
    this.writer.file.append(this.rows.finish());
    this.pendingBytes = 0;
  }
}
