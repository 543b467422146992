import { createHash } from "node:crypto";
import { FileWriter } from "../parquet/file_writer.ts";
import type { Layout } from "../parquet/footer.ts";
import { readFooter } from "../parquet/footer_reader.ts";
import type { StagedFile, WorkFolder } from "./work_folder.ts";

/** Writes one file of the result into the work folder, and takes its particulars for the manifest. */
export class StagedWriter {
  readonly file: FileWriter;
  private readonly hash = createHash("sha256");

  constructor(folder: WorkFolder, readonly name: string, layout: Layout) {
    this.file = new FileWriter(folder.staged(name), layout, (bytes) => this.hash.update(bytes));
  }

  /** The rows are those that the footer on the disk states, so that checking them checks the file. */
  finish(): StagedFile {
    this.file.finish();
    const rows = Number(readFooter(this.file.path).num_rows);
    if (rows !== this.file.rows) throw new Error(`${this.file.path} has ${rows} rows, not ${this.file.rows}`);
    return { name: this.name, rows, bytes: this.file.bytes, sha256: this.hash.digest("hex") };
  }
}
