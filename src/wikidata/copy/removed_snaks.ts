import { textOf } from "../../bytes/byte_buffer.ts";
import type { Schema } from "../../parquet/schema.ts";
import { SideFile } from "../split/side_file.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { RemovedSnak } from "./copy_scanner.ts";

const REMOVED_SNAKS: Schema = {
  fields: ["id", "claim", "part", "key", "snak"].map((name) => ({ name, type: "text" })),
};

/** The source copy's own quarantine, of snaks on deleted properties. */
export class RemovedSnaks extends SideFile {
  constructor(folder: WorkFolder, chunk: number) {
    super(folder, `removed.${chunk}`, REMOVED_SNAKS);
  }

  add(id: string, { claim, part, key, start, end }: RemovedSnak, bytes: Uint8Array): void {
    this.addRow({ id, claim, part, key, snak: textOf(bytes, start, end) });
  }
}
