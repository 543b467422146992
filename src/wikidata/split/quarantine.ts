import { isUtf8 } from "node:buffer";
import { textOf } from "../../bytes/byte_buffer.ts";
import type { Schema } from "../../parquet/schema.ts";
import { addCount, type Counts } from "../counts.ts";
import type { Oddity } from "../scan/scanner.ts";
import type { WorkFolder } from "../work_folder.ts";
import { SideFile } from "./side_file.ts";

const QUARANTINE: Schema = {
  fields: [
    { name: "id", type: "text" },
    { name: "path", type: "text" },
    { name: "reason", type: "text" },
    { name: "raw", type: "text" },
    { name: "input", type: "text" },
    { name: "offset", type: "integer" },
    { name: "raw_bytes", type: "binary" },
    { name: "entity", type: "integer" },
  ],
};

/** Unknown members may have any number of names. Past this many, a chunk counts them together. */
const MAX_PATTERNS = 200;
const MAX_PATTERN_LENGTH = 200;

/** Where an oddity comes from. */
export interface Provenance {
  id?: string;
  /** The index of its entity in the chunk, if that is in the tables. */
  entity?: number;
  input: string;
  /** In the decoded input: the byte at which it starts or, in Parquet, its row. */
  offset: number;
}

/** What one chunk sets aside. */
export class Quarantine extends SideFile {
  /** By the pattern of their paths. */
  readonly counts: Counts = {};
  private patterns = 0;

  constructor(folder: WorkFolder, chunk: number) {
    super(folder, `quarantine.${chunk}`, QUARANTINE);
  }

  add({ path, pattern, reason, start, end }: Oddity, bytes: Uint8Array, provenance: Provenance): void {
    const raw = bytes.subarray(start, end);
    const { id, entity, input, offset } = provenance, raw_bytes = isUtf8(raw) ? undefined : raw;
    this.addRow({
      id,
      path,
      reason,
      raw: raw_bytes ? textOf(bytes, start, end) : raw,
      input,
      offset,
      raw_bytes,
      entity,
    });
    const name = pattern.slice(0, MAX_PATTERN_LENGTH);
    addCount(this.counts, name in this.counts || this.patterns++ < MAX_PATTERNS ? name : "(other paths)", 1);
  }
}
