import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { deltaBinaryPack } from "hyparquet-writer/src/delta.js";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Entries } from "../bytes/entries.ts";
import { appendHybrid, appendWide, bitWidth } from "./hybrid.ts";

const packed = new ByteWriter();
const narrowCodes = new ByteBuffer();

/** Repetition or definition levels, as the first version of the data page holds them. */
export function appendLevels(body: ByteBuffer, levels: Uint8Array, start: number, end: number, max: number): void {
  if (max === 0) return;
  body.reserve(4);
  const first = body.length += 4;
  appendHybrid(body, new DataView(levels.buffer), start, end, bitWidth(max));
  body.view.setInt32(first - 4, body.length - first, true);
}

/** Codes keep to whole bytes, or to equal parts of one, which zstd compresses best. */
function appendCodes(body: ByteBuffer, entries: Entries, codes: Int32Array): void {
  const width = [1, 2, 4, 8, 16].find((bits) => entries.size <= 1 << bits)!;
  body.reserve(1);
  body.bytes[body.length++] = width;
  if (codes.length === 0) return;
  if (width > 8) return appendWide(body, codes);
  narrowCodes.reserve(codes.length);
  narrowCodes.bytes.set(codes);
  appendHybrid(body, narrowCodes.view, 0, codes.length, width);
}

function appendPlain(body: ByteBuffer, { offsets, buffer: { view } }: Entries, codes: Int32Array): void {
  for (let i = 0; i < codes.length; i++) body.appendFrom(view, offsets[codes[i]], offsets[codes[i] + 1]);
}

/** Each string as the length that it shares with the one before, and the rest. */
function appendDelta(body: ByteBuffer, entries: Entries, codes: Int32Array): void {
  const shared = new Int32Array(codes.length), rest = new Int32Array(codes.length);
  measureShared(entries, codes, shared, rest);
  packed.index = 0;
  deltaBinaryPack(packed, shared, "INT32");
  deltaBinaryPack(packed, rest, "INT32");
  body.append(packed.getBytes());
  appendEnds(body, entries, codes, rest);
}

function measureShared(entries: Entries, codes: Int32Array, shared: Int32Array, rest: Int32Array): void {
  for (let i = 0; i < codes.length; i++) {
    shared[i] = i === 0 ? 0 : entries.sharedLength(codes[i - 1], codes[i]);
    rest[i] = entries.end(codes[i]) - entries.start(codes[i]) - shared[i];
  }
}

function appendEnds(body: ByteBuffer, entries: Entries, codes: Int32Array, lengths: Int32Array): void {
  for (let i = 0; i < codes.length; i++) {
    body.appendFrom(entries.buffer.view, entries.end(codes[i]) - lengths[i], entries.end(codes[i]));
  }
}

export const VALUE_WRITERS = { RLE_DICTIONARY: appendCodes, PLAIN: appendPlain, DELTA_BYTE_ARRAY: appendDelta };

export type PageEncoding = keyof typeof VALUE_WRITERS;
