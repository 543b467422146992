// The zstd frames of RFC 8878. Their layout is followed here, because `node:zlib` does not tell where a frame ends.
import { constants, crc32, createZstdDecompress } from "node:zlib";
import { UserError } from "../work/errors.ts";
import { hasMagicSoFar, littleEndian } from "./bytes.ts";
import { ZlibEngine } from "../bytes/zlib_engine.ts";
import { damagedError, garbageError, TruncatedError } from "./errors.ts";
import { type Piece, PIECE_BYTES } from "./piece.ts";
import type { ByteReader } from "./reader.ts";

export const ZSTD_MAGIC_BYTES = 4;

/** 2 GiB, the most that `zstd --long` writes. A frame's window is held in memory. */
const MAX_WINDOW_LOG = 31;
const FRAME = "a zstd frame";
const BLOCK_HEADER_BYTES = 3;
const RLE_BLOCK = 1;
const CHECKSUM_BYTES = 4;

/** The kind of frame whose magic number `bytes` starts with, or ends part of the way through. */
export function frameKind(bytes: Uint8Array): "data" | "skippable" | undefined {
  if (hasMagicSoFar(bytes, "\x28\xb5\x2f\xfd")) return "data";
  if (bytes[0] >> 4 === 5 && hasMagicSoFar(bytes.subarray(1), "\x2a\x4d\x18")) return "skippable";
}

/** Decodes frames from the reader's position on, where the decoded offset is `decoded`. */
export async function* decodeZstd(reader: ByteReader, decoded: number): AsyncGenerator<Piece> {
  using engine = new ZlibEngine(createZstdDecompress({ params: { [constants.ZSTD_d_windowLogMax]: MAX_WINDOW_LOG } }));
  const output = new Uint8Array(PIECE_BYTES);

  while (await reader.advanceTo((byte) => byte !== 0)) {
    const restart = { decoded, source: reader.offset };
    const kind = frameKind(await reader.peek(ZSTD_MAGIC_BYTES));
    if (!kind) throw garbageError(reader.name, reader.offset, "zstd");
    if (kind === "skippable") {
      const size = littleEndian((await reader.take(8, FRAME)).subarray(ZSTD_MAGIC_BYTES));
      for await (const _ of reader.takeInParts(size, FRAME));
      continue;
    }
    let crc = 0;
    for await (const bytes of decodeFrame(reader, engine, output)) {
      crc = crc32(bytes, crc);
      decoded += bytes.length;
      yield { bytes, sourceOffset: reader.offset, restart: { ...restart, seen: { until: decoded, crc } } };
    }
  }
}

async function* decodeFrame(reader: ByteReader, engine: ZlibEngine, output: Uint8Array): AsyncGenerator<Uint8Array> {
  const start = reader.offset;
  let filled = 0;
  try {
    for await (let input of readFrame(reader)) {
      // After filling the output, the engine may hold more.
      for (let full = false; input.length > 0 || full;) {
        const { read, written, failure } = engine.step(input, output.subarray(filled));
        if (failure) {
          throw damagedError(reader.name, `the zstd frame between bytes ${start} and ${reader.offset}`, failure);
        }
        input = input.subarray(read);
        filled = (filled + written) % output.length;
        full = written > 0 && filled === 0;
        if (full) yield output;
      }
    }
  } catch (error) {
    if (error instanceof TruncatedError && filled > 0) yield output.subarray(0, filled);
    throw error;
  }
  if (filled > 0) yield output.subarray(0, filled);
}

/** Yields the bytes of one data frame, and none beyond it. */
async function* readFrame(reader: ByteReader): AsyncGenerator<Uint8Array> {
  const descriptor = (await reader.require(ZSTD_MAGIC_BYTES + 1, FRAME))[ZSTD_MAGIC_BYTES];
  const singleSegment = (descriptor >> 5) & 1;
  const windowBytes = 1 - singleSegment;
  const dictionaryBytes = [0, 1, 2, 4][descriptor & 3];
  const contentSizeBytes = [singleSegment, 2, 4, 8][descriptor >> 6];
  const hasChecksum = descriptor & 4;

  const dictionaryAt = ZSTD_MAGIC_BYTES + 1 + windowBytes;
  const header = await reader.take(dictionaryAt + dictionaryBytes + contentSizeBytes, FRAME);
  if (littleEndian(header.subarray(dictionaryAt, dictionaryAt + dictionaryBytes)) !== 0) {
    throw new UserError(
      `Cannot read ${reader.name}: the zstd frame at byte ${reader.offset - header.length} needs a dictionary. ` +
        "Pipe it in through `zstd -dc -D DICTIONARY`.",
    );
  }
  yield header;

  for (let last = 0; !last;) {
    const block = littleEndian((await reader.require(BLOCK_HEADER_BYTES, FRAME)).subarray(0, BLOCK_HEADER_BYTES));
    last = block & 1;
    const size = ((block >> 1) & 3) === RLE_BLOCK ? 1 : block >> 3;
    yield* reader.takeInParts(BLOCK_HEADER_BYTES + size, FRAME);
  }
  if (hasChecksum) yield await reader.take(CHECKSUM_BYTES, FRAME);
}
