// Follows the structure of bzip2 streams through the blocks that the workers have decoded.
//
// Blocks start at any bit and their marker can occur by chance, so a worker's block is taken only if it starts exactly
// where the block or header before it ends.
import { hasMagicSoFar } from "../bytes.ts";
import { damagedError, garbageError, TruncatedError } from "../errors.ts";
import { type Piece, PIECE_BYTES, type RestartPoint } from "../piece.ts";
import type { ByteReader } from "../reader.ts";
import { Bits } from "./bits.ts";
import { addToStreamCrc } from "./crc.ts";
import { BLOCK_MARKER, END_MARKER } from "./marker.ts";
import { type Bzip2Options, readStretches, type Stretch } from "./stretches.ts";

export const STREAM_HEADER_BYTES = 4;

const STREAM = "a bzip2 stream";

/** Whether `bytes` starts with "BZh" and a level from 1 to 9, or ends part of the way through them. */
export function startsStream(bytes: Uint8Array): boolean {
  const header = bytes.subarray(0, STREAM_HEADER_BYTES);
  return [..."123456789"].some((level) => hasMagicSoFar(header, `BZh${level}`));
}

interface Progress {
  /** In bits of the source. */
  position: number;
  decoded: number;
  /** Absent between streams. */
  streamCrc?: number;
}

/** Decodes from `start`, where the reader stands. */
export async function* decodeBzip2(
  reader: ByteReader,
  { source, decoded, bzip2 }: RestartPoint,
  options: Bzip2Options,
): AsyncGenerator<Piece> {
  const progress: Progress = { position: source * 8 + (bzip2?.bit ?? 0), decoded, streamCrc: bzip2?.streamCrc };
  for await (const stretch of readStretches(reader, options)) {
    yield* followStretch(reader.name, stretch, progress, options);
  }
  if (progress.streamCrc !== undefined) throw new TruncatedError(reader.name, reader.offset, STREAM);
}

/** Delivers the blocks that start in `stretch`, and moves `progress` past everything that does. */
async function* followStretch(
  name: string,
  { offset, reachesEnd, job, result }: Stretch,
  progress: Progress,
  options: Bzip2Options,
): AsyncGenerator<Piece> {
  const bits = new Bits(job.input);
  const sourceOffset = () => offset + (bits.position >>> 3);
  const truncated = () => new TruncatedError(name, offset + bits.end / 8, STREAM);
  let { blocks } = await result;

  for (bits.position = progress.position - offset * 8; bits.position < job.to;) {
    const start = bits.position;
    const source = sourceOffset();
    const { decoded, streamCrc } = progress;

    if (streamCrc === undefined) {
      if (bits.read(8) === 0) continue;
      if (!startsStream(job.input.subarray(start / 8, bits.end / 8))) throw garbageError(name, source, "bzip2");
      bits.position = start + STREAM_HEADER_BYTES * 8;
      progress.streamCrc = 0;
      continue;
    }

    const marker = bits.readMarker();
    const crc = bits.readCrc();
    if (bits.overrun) throw truncated();
    if (marker === END_MARKER) {
      if (crc !== streamCrc) {
        throw damagedError(name, `the bzip2 stream that ends at byte ${source}`, "its checksum does not match");
      }
      bits.position = Math.ceil(bits.position / 8) * 8;
      progress.streamCrc = undefined;
      continue;
    }

    const damaged = (cause: string) => damagedError(name, `the bzip2 block at byte ${source}`, cause);
    if (marker !== BLOCK_MARKER) throw damaged("its marker is missing");
    // The job did not try this place if its output filled up first, or if a chance marker led it astray.
    if (!blocks.has(start)) ({ blocks } = await options.run({ ...job, from: start }));
    const block = blocks.get(start)!;
    if ("failure" in block) throw block.overrun && reachesEnd ? truncated() : damaged(block.failure);

    bits.position = block.end;
    progress.decoded += block.outputEnd - block.outputStart;
    progress.streamCrc = addToStreamCrc(streamCrc, crc);
    const restart = { decoded, source, bzip2: { bit: start & 7, streamCrc } };
    for (let at = block.outputStart; at < block.outputEnd; at += PIECE_BYTES) {
      const bytes = job.output.subarray(at, Math.min(at + PIECE_BYTES, block.outputEnd));
      yield { bytes, sourceOffset: sourceOffset(), restart };
    }
  }
  progress.position = offset * 8 + bits.position;
}
