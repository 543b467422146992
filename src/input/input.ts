import { isUrl } from "../http/url.ts";
import { UserError } from "../work/errors.ts";
import { decodeBzip2 } from "./bzip2/decode.ts";
import type { Bzip2Options } from "./bzip2/stretches.ts";
import { detectFormat, type Format, HEAD_BYTES, rejectUnsupported } from "./format.ts";
import { decodeGzip } from "./gzip.ts";
import { Md5Check } from "./md5.ts";
import { type Piece, PIECE_BYTES, type RestartPoint } from "./piece.ts";
import { ByteReader } from "./reader.ts";
import { agreeing } from "./resuming.ts";
import { type ByteSource, openFile } from "./source.ts";
import { openUrl, type UrlOptions } from "./url_source.ts";
import { decodeZstd } from "./zstd.ts";

export { TruncatedError } from "./errors.ts";
export type { Piece, RestartPoint };

export interface InputOptions extends UrlOptions {
  /**
   * Delivers the decoded bytes from `offset` on. A seekable source jumps to `restart`, or straight to `offset` if it is
   * plain; any other is decoded from its start.
   */
  from?: { offset: number; restart?: RestartPoint };
  /** What the source's bytes must add up to, in hex. If they do not, the stream ends in an error. */
  md5?: string;
  bzip2: Bzip2Options;
}

type Decoder = (reader: ByteReader, start: RestartPoint, options: InputOptions) => AsyncIterable<Piece>;

const DECODERS: Record<Format, Decoder> = {
  plain: passThrough,
  gzip: (reader, start) => decodeGzip(reader, start.decoded),
  bzip2: (reader, start, options) => decodeBzip2(reader, start, options.bzip2),
  zstd: (reader, start) => decodeZstd(reader, start.decoded),
};

const BEGINNING: RestartPoint = { decoded: 0, source: 0 };

/** The decoded bytes of a file, of a URL, or of standard input for `-`. The format is told by content. */
export function readInput(name: string, options: InputOptions): ReadableStream<Piece> {
  return readSource(() => isUrl(name) ? openUrl(name, options) : openFile(name), options);
}

/** The decoded bytes of any source, which is opened on the first read and closed however the stream ends. */
export function readSource(open: () => Promise<ByteSource>, options: InputOptions): ReadableStream<Piece> {
  // Such a stream never reads ahead, which is what lets the decoders reuse their buffers.
  return ReadableStream.from(async function* () {
    const source = await open();
    try {
      yield* decode(source, options);
    } finally {
      source.close();
    }
  }());
}

async function* decode(source: ByteSource, options: InputOptions): AsyncGenerator<Piece> {
  const md5 = options.md5 === undefined ? undefined : await Md5Check.of(source, options.md5);
  const reader = new ByteReader(md5?.source ?? source);
  const { offset, restart } = options.from ?? { offset: 0 };
  const changed = () =>
    new UserError(
      `Cannot continue ${reader.name} from byte ${offset} of its content: it ends before that. ` +
        "Give the same input as before, or start afresh.",
    );

  const format = detectFormat(await reader.peek(HEAD_BYTES));
  const nearest = format === "plain" ? { decoded: offset, source: offset } : restart;
  const target = md5 ? restart?.md5 && restart : nearest;
  const start = target && target.source > 0 && await reader.seek(target.source) ? target : BEGINNING;
  if (reader.offset !== start.source) throw changed();

  let position = start.decoded;
  const pieces = DECODERS[format](reader, start, options);
  for await (
    const piece of agreeing(reader.name, md5?.follow(pieces, start) ?? pieces, position, { offset, restart })
  ) {
    if (position === 0) rejectUnsupported(reader.name, piece.bytes);
    const bytes = piece.bytes.subarray(Math.max(0, offset - position));
    position += piece.bytes.length;
    if (bytes.length > 0) yield { ...piece, bytes };
  }
  if (position < offset) throw changed();
}

async function* passThrough(reader: ByteReader): AsyncGenerator<Piece> {
  for (let bytes; (bytes = (await reader.peek(PIECE_BYTES)).subarray(0, PIECE_BYTES)).length > 0;) {
    reader.advance(bytes.length);
    yield { bytes, sourceOffset: reader.offset };
  }
}
