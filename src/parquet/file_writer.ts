import { writeAll } from "../work/files.ts";
import { encodeFooter, type Layout, MAGIC, type PlacedGroup } from "./footer.ts";
import type { RowGroup } from "./row_group.ts";

/** Makes a Parquet file by joining encoded row groups. */
export class FileWriter implements Disposable {
  bytes = 0;
  rows = 0;
  private readonly groups: PlacedGroup[] = [];
  private file: Deno.FsFile | undefined;

  /** `observe` is shown every byte as it is written. */
  constructor(readonly path: string, readonly layout: Layout, readonly observe?: (bytes: Uint8Array) => void) {
    this.file = Deno.createSync(path);
    this.write(MAGIC);
  }

  /** Returns the offset at which the group starts. */
  append({ bytes, rows, columns }: RowGroup): number {
    const offset = this.bytes;
    this.groups.push({ offset, rows, columns });
    this.rows += rows;
    this.write(bytes);
    return offset;
  }

  finish(): void {
    this.write(encodeFooter(this.layout, this.groups, this.bytes));
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.file?.close();
    this.file = undefined;
  }

  private write(bytes: Uint8Array): void {
    writeAll(this.file!, this.path, bytes);
    this.observe?.(bytes);
    this.bytes += bytes.length;
  }
}
