import type { PageHeader } from "hyparquet";
import type { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { Compressor } from "../bytes/zstd.ts";
import type { PageEncoding } from "./page_body.ts";

/** Where a page lies, counted from the start of its row group. */
export interface PageExtent {
  offset: number;
  /** With the header. */
  size: number;
  /** Without the header: the page ends with this many bytes of zstd. */
  compressedBytes: number;
  /** What compression took off. */
  savedBytes: number;
}

/** Level 3 takes half as long again, and gains little on columns. */
const COLUMN_COMPRESSOR = new Compressor(1, false);

type Header = Pick<PageHeader, "type"> & Partial<PageHeader>;

function writePage(out: ByteWriter, body: Uint8Array, header: Header, compressor = COLUMN_COMPRESSOR): PageExtent {
  const compressed = compressor.compress(body);
  const offset = out.offset;
  writePageHeader(out, { uncompressed_page_size: body.length, compressed_page_size: compressed.length, ...header });
  out.appendBytes(compressed);
  return {
    offset,
    size: out.offset - offset,
    compressedBytes: compressed.length,
    savedBytes: body.length - compressed.length,
  };
}

export function writeDictionaryPage(out: ByteWriter, body: Uint8Array, entries: number): PageExtent {
  const dictionary_page_header = { num_values: entries, encoding: "PLAIN" } as const;
  return writePage(out, body, { type: "DICTIONARY_PAGE", dictionary_page_header });
}

export function writeDataPage(
  out: ByteWriter,
  body: Uint8Array,
  slots: number,
  encoding: PageEncoding,
  compressor?: Compressor,
): PageExtent {
  return writePage(out, body, {
    type: "DATA_PAGE",
    data_page_header: {
      num_values: slots,
      encoding,
      definition_level_encoding: "RLE",
      repetition_level_encoding: "RLE",
    },
  }, compressor);
}
