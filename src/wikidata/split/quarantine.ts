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
  readonly #rows = new RowGroupBuilder(QUARANTINE);
  readonly #view: DataView;
  #writer: StagedWriter | undefined;
  #patterns = 0;
  #pendingBytes = 0;

  constructor(readonly folder: WorkFolder, readonly chunk: number, readonly bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer);
  }

  /** `offset` is where the oddity starts in the decoded input. */
  add(id: string | undefined, { path, pattern, reason, start, end }: Oddity, input: string, offset: number): void {
    const rows = this.#rows;
    rows.startRow();
    if (id !== undefined) rows.column("id").addText(id);
    rows.column("path").addText(path);
    rows.column("reason").addText(reason);
    rows.column("input").addText(input);
    rows.column("offset").addNumber(offset);
    const isText = isUtf8(this.bytes.subarray(start, end));
    rows.column(isText ? "raw" : "raw_bytes").addBytes(this.#view, start, end - start);
    if (!isText) rows.column("raw").addText(textOf(this.bytes, start, end));

    const name = pattern.slice(0, MAX_PATTERN_LENGTH);
    addCount(this.counts, name in this.counts || this.#patterns++ < MAX_PATTERNS ? name : "(other paths)", 1);
    if ((this.#pendingBytes += end - start + path.length + 64) >= ROW_GROUP_BYTES) this.#flush();
  }

  finish(): StagedFile | undefined {
    if (this.#rows.rows > 0) this.#flush();
    return this.#writer?.finish();
  }

  #flush(): void {
    this.#writer ??= new StagedWriter(this.folder, `quarantine.${this.chunk}`, layoutOf(QUARANTINE));
    this.#writer.file.append(this.#rows.finish());
    this.#pendingBytes = 0;
  }
}
