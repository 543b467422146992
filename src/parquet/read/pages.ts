/** Decompresses pages, and finds their parts. */
import type { CompressionCodec, Encoding } from "hyparquet";
import { Encodings, PageTypes } from "hyparquet/src/constants.js";
import { snappyUncompress } from "hyparquet/src/snappy.js";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { decompressInto } from "../../bytes/zstd.ts";
import type { Leaf } from "./footer.ts";
import { readerOf } from "./thrift.ts";

const MAX_PAGE_BYTES = 2 ** 29;
const MAX_PAGE_SLOTS = 2 ** 27;

/** The parts are offsets into the buffer that the page was unpacked to. */
export interface Page {
  isDictionary: boolean;
  slots: number;
  encoding: Encoding;
  repetitions: number;
  definitions: number;
  values: number;
}

/** Appends one page after another to `out`. */
export function* unpackPages(bytes: Uint8Array, codec: CompressionCodec, leaf: Leaf, out: ByteBuffer): Generator<Page> {
  for (const reader = readerOf(bytes); reader.offset < bytes.length;) {
    const header = deserializeTCompactProtocol(reader), { field_2: size, field_3: packedSize, field_8: v2 } = header;
    const { field_1: slots, field_2: encoding } = header.field_5 ?? header.field_7 ?? v2;
    if (!(size >>> 0 <= MAX_PAGE_BYTES && packedSize >= 0 && slots >>> 0 <= MAX_PAGE_SLOTS)) {
      throw new Error("a page has an impossible size");
    }
    const body = bytes.subarray(reader.offset, reader.offset += packedSize), start = out.length;
    if (v2) {
      // The second version has the levels' lengths in its header, and does not compress them.
      const definitions = start + v2.field_6, values = definitions + v2.field_5;
      out.append(body.subarray(0, values - start));
      unpack(body.subarray(values - start), v2.field_7 === false ? "UNCOMPRESSED" : codec, start + size - values, out);
      yield { isDictionary: false, slots, encoding: Encodings[v2.field_4], repetitions: start, definitions, values };
      continue;
    }
    unpack(body, codec, size, out);
    const isDictionary = PageTypes[header.field_1] === "DICTIONARY_PAGE";
    const after = (levels: number, max: number): number =>
      isDictionary || max === 0 ? levels : levels + 4 + out.view.getUint32(levels, true);
    const second = after(start, leaf.lists.length), values = after(second, leaf.defined);
    yield {
      isDictionary,
      slots,
      encoding: Encodings[encoding],
      repetitions: start + 4,
      definitions: second + 4,
      values,
    };
  }
}

function unpack(packed: Uint8Array, codec: CompressionCodec, size: number, out: ByteBuffer): void {
  if (codec === "UNCOMPRESSED" || size === 0) return out.append(packed.subarray(0, size));
  out.reserve(size);
  const target = out.bytes.subarray(out.length, out.length + size);
  if (codec === "SNAPPY") snappyUncompress(packed, target);
  else if (codec !== "ZSTD") throw new Error(`it is compressed with ${codec}, and wikimill reads ZSTD and SNAPPY`);
  else if (!decompressInto(packed, target)) throw new Error("a page does not decompress");
  out.length = out.length + size | 0;
}
