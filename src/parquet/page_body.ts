import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { deltaBinaryPack } from "hyparquet-writer/src/delta.js";
import { writeRleBitPackedHybrid } from "hyparquet-writer/src/encoding.js";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Interner } from "../bytes/interner.ts";

const packed = new ByteWriter();

function bitWidth(max: number): number {
  return 32 - Math.clz32(max);
}

/** Repetition or definition levels, as the first version of the data page holds them. */
export function appendLevels(body: ByteBuffer, levels: Uint8Array, max: number): void {
  if (max === 0) return;
  packed.index = 0;
  packed.appendUint32(0);
  const length = writeRleBitPackedHybrid(packed, levels, bitWidth(max));
  packed.view.setUint32(0, length, true);
  body.append(packed.getBytes());
}

function appendCodes(body: ByteBuffer, entries: Interner, codes: Int32Array): void {
  const width = bitWidth(entries.size - 1);
  packed.index = 0;
  packed.appendUint8(width);
  writeRleBitPackedHybrid(packed, codes, width);
  body.append(packed.getBytes());
}

function appendPlain(body: ByteBuffer, entries: Interner, codes: Int32Array): void {
  const offsets = entries.offsets.items;
  for (let i = 0; i < codes.length; i++) body.appendFrom(entries.store.view, offsets[codes[i]], offsets[codes[i] + 1]);
}

/** Each string as the length that it shares with the one before, and the rest. */
function appendDelta(body: ByteBuffer, entries: Interner, codes: Int32Array): void {
  const { bytes, view } = entries.store;
  const shared = new Int32Array(codes.length), rest = new Int32Array(codes.length);
  for (let i = 0, previous = 0, previousLength = 0; i < codes.length; i++) {
    const start = entries.start(codes[i]), length = entries.end(codes[i]) - start;
    const most = Math.min(length, previousLength);
    let same = 0;
    while (same < most && bytes[start + same] === bytes[previous + same]) same++;
    shared[i] = same;
    rest[i] = length - same;
    previous = start;
    previousLength = length;
  }
  packed.index = 0;
  deltaBinaryPack(packed, shared, "INT32");
  deltaBinaryPack(packed, rest, "INT32");
  body.append(packed.getBytes());
  for (let i = 0; i < codes.length; i++) body.appendFrom(view, entries.end(codes[i]) - rest[i], entries.end(codes[i]));
}

export const VALUE_WRITERS = { RLE_DICTIONARY: appendCodes, PLAIN: appendPlain, DELTA_BYTE_ARRAY: appendDelta };

export type PageEncoding = keyof typeof VALUE_WRITERS;
