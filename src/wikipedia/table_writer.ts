import { createHash, type Hash } from "node:crypto";
import { FileWriter } from "../parquet/file_writer.ts";
import type { RowGroup } from "../parquet/row_group.ts";
import { layoutOfTable, type TableName } from "./tables.ts";

export interface WrittenFile {
  path: string;
  rows: number;
  bytes: number;
  sha256: string;
}

/** Writes a table as one file or more. Even a table without rows has a file, which holds its schema. */
export class TableWriter implements Disposable {
  private readonly files: WrittenFile[] = [];
  private file: FileWriter;
  private hash!: Hash;

  constructor(readonly table: TableName, readonly pathOf: (part: number) => string, readonly fileBytes = Infinity) {
    this.file = this.open();
  }

  readonly append = (group: RowGroup): void => {
    if (this.file.bytes >= this.fileBytes) {
      this.close();
      this.file = this.open();
    }
    this.file.append(group);
  };

  finish(): WrittenFile[] {
    this.close();
    return this.files;
  }

  [Symbol.dispose](): void {
    this.file[Symbol.dispose]();
  }

  private open(): FileWriter {
    const hash = this.hash = createHash("sha256");
    return new FileWriter(this.pathOf(this.files.length), layoutOfTable(this.table), (bytes) => hash.update(bytes));
  }

  private close(): void {
    this.file.finish();
    const { path, rows, bytes } = this.file;
    this.files.push({ path, rows, bytes, sha256: this.hash.digest("hex") });
  }
}
