import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { zstdDecompressSync } from "node:zlib";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { readAt } from "../work/files.ts";
import type { DataPage } from "./column_chunk.ts";
import { FileWriter } from "./file_writer.ts";
import { layoutOf, MAGIC } from "./footer.ts";
import { writeDataPage } from "./page.ts";

const LAYOUT = layoutOf({ fields: [{ name: "block", type: "binary" }] });

/** How a page of one value starts: the length of its levels, a run of one "present", and room for the value's length. */
const PAGE_START = Uint8Array.of(2, 0, 0, 0, 2, 1, 0, 0, 0, 0);

/** Where a blob's zstd frame lies in its file, and the blob's own length. */
export type BlobLocation = [offset: number, compressedBytes: number, bytes: number];

/** Writes Parquet files of one binary column with a page for each value, so that any value can be read alone. */
export class BlobFileWriter {
  /** The blob being built is appended to this. */
  readonly page = new ByteBuffer();
  private readonly encoded = new ByteWriter();
  private pages: DataPage[] = [];

  constructor() {
    this.page.append(PAGE_START);
  }

  get blobBytes(): number {
    return this.page.length - PAGE_START.length;
  }

  endBlob(): BlobLocation {
    const bytes = this.blobBytes;
    this.page.view.setUint32(PAGE_START.length - 4, bytes, true);
    const extent = writeDataPage(this.encoded, this.page.contents(), 1, "PLAIN");
    this.pages.push({ ...extent, firstRow: this.pages.length, nulls: 0 });
    this.page.length = PAGE_START.length;
    return [MAGIC.length + extent.offset + extent.size - extent.compressedBytes, extent.compressedBytes, bytes];
  }

  /** Writes the blobs ended so far, and starts afresh. */
  save(path: string): void {
    const bytes = this.encoded.getBytes(), pages = this.pages;
    this.encoded.index = this.encoded.offset = 0;
    this.pages = [];
    using file = new FileWriter(path, LAYOUT);
    file.append({ bytes, rows: pages.length, columns: [{ encoding: "PLAIN", slots: pages.length, pages }] });
    file.finish();
  }
}

/** Throws if the blob's checksum or length is wrong. */
export function readBlob(file: Deno.FsFile, [offset, compressedBytes, bytes]: BlobLocation): Uint8Array {
  const page = zstdDecompressSync(readAt(file, offset, compressedBytes), { chunkSize: bytes + 128 });
  if (page.length !== PAGE_START.length + bytes) throw new Error("a block is cut short");
  return page.subarray(PAGE_START.length);
}
