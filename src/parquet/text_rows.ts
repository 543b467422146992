/** Reads the text columns of a Parquet file from any writer, as bytes. */
import {
  type AsyncBuffer,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from "node:zlib";
import { UserError } from "../work/errors.ts";
import { readAt } from "../work/files.ts";

export type TextRow = Record<string, Uint8Array | null | undefined>;

const inOnePiece = (length: number): { chunkSize: number } => ({ chunkSize: length + 64 });

/** The built-in decoders are several times faster than the library's. */
const CODECS: Compressors = {
  ...compressors,
  BROTLI: (page, length) => brotliDecompressSync(page, inOnePiece(length)),
  GZIP: (page, length) => gunzipSync(page, inOnePiece(length)),
  ZSTD: (page, length) => zstdDecompressSync(page, inOnePiece(length)),
};

const asBytes = (bytes: Uint8Array): Uint8Array => bytes;

export class TextRows {
  private constructor(readonly name: string, private readonly file: AsyncBuffer, readonly metadata: FileMetaData) {}

  /** `name` is what messages call the file. */
  static async open(handle: Deno.FsFile, name: string): Promise<TextRows> {
    const byteLength = handle.statSync().size;
    const slice = (start: number, end = byteLength): ArrayBuffer => readAt(handle, start, end - start).buffer;
    const file = { byteLength, slice };
    return new TextRows(name, file, await parquetMetadataAsync(file).catch(damaged(name, "its footer")));
  }

  /** The top-level columns, each with whether it holds text. */
  columns(): Map<string, boolean> {
    const columns = new Map<string, boolean>();
    let nested = 0;
    for (const { name, type, repetition_type, num_children = 0 } of this.metadata.schema.slice(1)) {
      if (nested === 0) columns.set(name, type === "BYTE_ARRAY" && repetition_type !== "REPEATED");
      nested = Math.max(0, nested - 1) + num_children;
    }
    return columns;
  }

  /** Holds one row group at a time. */
  async *groups(): AsyncGenerator<TextRow[]> {
    const { file, metadata } = this, parsers = { stringFromBytes: asBytes, jsonFromBytes: asBytes };
    for (const [index, group] of metadata.row_groups.entries()) {
      // Given the one group, the library need not plan over all of them again.
      const options = { file, metadata: { ...metadata, row_groups: [group] }, compressors: CODECS, parsers };
      yield await parquetReadObjects(options).catch(damaged(this.name, `row group ${index}`));
    }
  }
}

function damaged(name: string, place: string): (error: Error) => never {
  return ({ message }) => {
    throw new UserError(`Cannot read ${name}: ${place} is damaged or cut off (${message}). Download it again.`);
  };
}
