import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import { Compressor, decompressInto } from "../bytes/zstd.ts";
import { readAt } from "../work/files.ts";
import type { DataPage } from "./column_chunk.ts";
import { FileWriter } from "./file_writer.ts";
import { layoutOf, MAGIC } from "./footer.ts";
import { writeDataPage } from "./page.ts";

const LAYOUT = layoutOf({ fields: [{ name: "block", type: "binary" }] });

/** Blobs are read back soon and once. Against level 1, they take a third more room and a build takes 4% less CPU. */
const LEVEL = -3;

/** How a page of one value starts: the length of its levels, a run of one "present", and room for the value's length. */
const PAGE_START = Uint8Array.of(2, 0, 0, 0, 2, 1, 0, 0, 0, 0);

/** Where a blob's zstd frame lies in its file, and the blob's own length. */
export type BlobLocation = [offset: number, compressedBytes: number, bytes: number];

/** Writes Parquet files of one binary column with a page for each value, so that any value can be read alone. */
export class BlobFileWriter {
  /** The blob being built is appended to this. */
  readonly page = new ByteBuffer();
  private readonly encoded = new ByteWriter();
  private readonly compressor = new Compressor(LEVEL, true);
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
    const extent = writeDataPage(this.encoded, this.page.contents(), 1, "PLAIN", this.compressor);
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

/** What a blob takes in a buffer, besides its own length. */
export const BLOB_OVERHEAD = PAGE_START.length;

/** Appends the blob to `out`, and returns where it starts there, or undefined if it is damaged. */
export function readBlob(file: Deno.FsFile, location: BlobLocation, out: ByteBuffer): number | undefined {
  const [offset, compressedBytes, bytes] = location, start = out.length;
  out.reserve(BLOB_OVERHEAD + bytes);
  out.length = start + BLOB_OVERHEAD + bytes | 0;
  const isSound = decompressInto(readAt(file, offset, compressedBytes), out.bytes.subarray(start, out.length));
  return isSound ? start + BLOB_OVERHEAD : undefined;
}
