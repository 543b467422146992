import { isUtf8 } from "node:buffer";
import { textOf } from "../../bytes/byte_buffer.ts";
import { layoutOf } from "../../parquet/footer.ts";
import { RowGroupBuilder } from "../../parquet/row_group.ts";
import type { Schema } from "../../parquet/schema.ts";
import { MIB } from "../../work/units.ts";
import { addCount, type Counts } from "../counts.ts";
import type { Oddity } from "../scan/scanner.ts";
import { StagedWriter } from "../staged_writer.ts";
import type { StagedFile, WorkFolder } from "../work_folder.ts";

export const QUARANTINE: Schema = {
  fields: [
    { name: "id", type: "text" },
    { name: "path", type: "text" },
    { name: "reason", type: "text" },
    { name: "raw", type: "text" },
    { name: "input", type: "text" },
    { name: "offset", type: "integer" },
    { name: "raw_bytes", type: "binary" },
  ],
};

const ROW_GROUP_BYTES = 16 * MIB;
/** Unknown members may have any number of names. Past this many, a chunk counts them together. */
const MAX_PATTERNS = 200;
const MAX_PATTERN_LENGTH = 200;

/** What one chunk sets aside. The file exists only if there is something. */
export class Quarantine {
  /** By the pattern of their paths. */
  readonly counts: Counts = {};
  private readonly rows = new RowGroupBuilder(QUARANTINE);
  private readonly view: DataView;
  private writer: StagedWriter | undefined;
  private patterns = 0;
  private pendingBytes = 0;

  constructor(readonly folder: WorkFolder, readonly chunk: number, readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer);
  }

  /** `offset` is where the oddity starts in the decoded input. */
  add(id: string | undefined, { path, pattern, reason, start, end }: Oddity, input: string, offset: number): void {
    const rows = this.rows;
    const addText = (name: string, text: string): void => rows.column(name).add(rows.column(name).storeText(text));
    rows.startRow();
    if (id !== undefined) addText("id", id);
    addText("path", path);
    addText("reason", reason);
    addText("input", input);
    rows.column("offset").add(rows.column("offset").storeNumber(offset));
    const isText = isUtf8(this.bytes.subarray(start, end));
    const raw = rows.column(isText ? "raw" : "raw_bytes");
    raw.add(raw.entries.add(this.view, start, end - start));
    if (!isText) addText("raw", textOf(this.bytes, start, end));

    const name = pattern.slice(0, MAX_PATTERN_LENGTH);
    addCount(this.counts, name in this.counts || this.patterns++ < MAX_PATTERNS ? name : "(other paths)", 1);
    if ((this.pendingBytes += end - start + path.length + 64) >= ROW_GROUP_BYTES) this.flush();
  }

  finish(): StagedFile | undefined {
    if (this.rows.rows > 0) this.flush();
    return this.writer?.finish();
  }

  private flush(): void {
    this.writer ??= new StagedWriter(this.folder, `quarantine.${this.chunk}`, layoutOf(QUARANTINE));
    this.writer.file.append(this.rows.finish());
    this.pendingBytes = 0;
  }
}
