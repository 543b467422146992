// The gzip container of RFC 1952. Only the DEFLATE data inside a member is left to zlib.
import { crc32, createInflateRaw } from "node:zlib";
import { hasMagicSoFar, littleEndian } from "./bytes.ts";
import { ZlibEngine } from "../bytes/zlib_engine.ts";
import { damagedError, garbageError } from "./errors.ts";
import { type Piece, PIECE_BYTES } from "./piece.ts";
import type { ByteReader } from "./reader.ts";

export const GZIP_MAGIC = "\x1f\x8b";

const MEMBER = "a gzip member";
const DEFLATE = 8;
const FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 };

/** Decodes members from the reader's position on, where the decoded offset is `decoded`. */
export async function* decodeGzip(reader: ByteReader, decoded: number): AsyncGenerator<Piece> {
  using engine = new ZlibEngine(createInflateRaw());
  const output = new Uint8Array(PIECE_BYTES);

  while (await reader.advanceTo((byte) => byte !== 0)) {
    const restart = { decoded, source: reader.offset };
    const damaged = (cause: string) =>
      damagedError(reader.name, `the gzip member between bytes ${restart.source} and ${reader.offset}`, cause);
    await skipHeader(reader, damaged);

    let crc = 0;
    engine.reset();
    while (true) {
      // Even with no input left, zlib may still hold output.
      const { read, written, failure } = engine.step(await reader.peek(), output);
      reader.advance(read);
      if (failure) throw damaged(failure);
      if (read === 0 && written === 0) break;
      if (written === 0) continue;
      const bytes = output.subarray(0, written);
      crc = crc32(bytes, crc);
      decoded += written;
      yield { bytes, sourceOffset: reader.offset, restart: { ...restart, seen: { until: decoded, crc } } };
    }

    // zlib also stops when the source does. Then there is no trailer, which reports the truncation.
    const trailer = await reader.take(8, MEMBER);
    if (littleEndian(trailer.subarray(0, 4)) !== crc) throw damaged("its checksum does not match");
    const length = (decoded - restart.decoded) % 2 ** 32;
    if (littleEndian(trailer.subarray(4)) !== length) throw damaged("its length does not match");
  }
}

async function skipHeader(reader: ByteReader, damaged: (cause: string) => Error): Promise<void> {
  const head = await reader.peek(GZIP_MAGIC.length);
  if (!hasMagicSoFar(head, GZIP_MAGIC)) throw garbageError(reader.name, reader.offset, "gzip");
  const [, , method, flags] = await reader.take(10, MEMBER);
  if (method !== DEFLATE || flags & FLAGS.reserved) throw damaged("its header is invalid");

  if (flags & FLAGS.extra) await reader.take(littleEndian(await reader.take(2, MEMBER)), MEMBER);
  for (const text of [FLAGS.name, FLAGS.comment]) {
    if (!(flags & text)) continue;
    await reader.advanceTo((byte) => byte === 0);
    await reader.take(1, MEMBER);
  }
  if (flags & FLAGS.headerCrc) await reader.take(2, MEMBER);
}
